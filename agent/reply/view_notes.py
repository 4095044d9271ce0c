"""What the view knows beyond the rows: qualifiers, narrower categories, the order of a list."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from ...grammar.compiler.viewing import broad_categories, totals_in
from ...grammar.language.replies import replies
from ...grammar.meaning.nodes import OneOf
from ...grammar.meaning.paths import Step
from ...grammar.meaning.questions import Meaning, Rows
from ...grammar.meaning.trees import find
from ...kg.errors import QueryError
from ...kg.names.blank_nodes import is_blank
from ...kg.rdf.terms import RDF, Iri
from ...kg.stores.fetching import Row, written
from ...kg.stores.graph import Result
from ...kg.view.patterns import PatternWriter, PlainSpeller
from ...kg.view.view import Qualification
from ..knowledge.parts import Knowledge
from .answers import labels_for
from .columns import Columns

_SECONDS = 2.0
_MOST_NAMED = 4
_STATEMENTS_TOLD = 6


def view_notes(knowledge: Knowledge, meaning: Meaning, result: Result, language: str) -> list[str]:
    notes = list(_narrower(knowledge, meaning, language))
    words = replies(language)
    for _, prop, _, are_wanted in totals_in(meaning, knowledge.view):
        name = words.quoted(knowledge.grammar.term_name(prop, language))
        notes.append(words.say("note.total" if are_wanted else "note.no_totals", name=name))
    if result.boolean is not False:
        # The answer stands without them.
        with suppress(QueryError):
            notes += _qualifiers(knowledge, meaning, result, language)
    return notes


def _narrower(knowledge: Knowledge, meaning: Meaning, language: str) -> Iterator[str]:
    names, words = knowledge.names, replies(language)
    for term, broader in dict.fromkeys(broad_categories(meaning, knowledge.view)):
        if isinstance(term, Iri) and broader in names.links(term.value).incoming:
            name = names.labels([term.value], language)[term.value]
            yield words.say("note.narrower", name=words.quoted(name))


def _named(meaning: Meaning) -> list[str]:
    terms = (term for named in find(meaning, OneOf) for term in named.terms)
    iris = [term.value for term in terms if isinstance(term, Iri) and not is_blank(term.value)]
    return iris if len(iris) <= _MOST_NAMED else []


def _qualifiers(
    knowledge: Knowledge, meaning: Meaning, result: Result, language: str
) -> Iterator[str]:
    named, words = _named(meaning), replies(language)
    answers = {cell["value"] for row in result.bindings for cell in row.values()}
    lists_things = isinstance(meaning, Rows)
    for prop in dict.fromkeys(step.property for step in find(meaning, Step)) if named else ():
        if (qualification := knowledge.view.qualifications.get(prop)) is None:
            continue
        rows = _statements(knowledge, qualification, named)
        if result.boolean or lists_things:
            known = {*named, *answers}
            rows = [row for row in rows if {row["s"]["value"], row["o"]["value"]} <= known]
        if told := list(_told(knowledge, rows, named, language)):
            name = words.quoted(knowledge.grammar.term_name(prop, language))
            listed = "; ".join(told[:_STATEMENTS_TOLD] + ["…"] * (len(told) > _STATEMENTS_TOLD))
            yield words.say("note.qualified", name=name, statements=listed)


def _statements(knowledge: Knowledge, qualification: Qualification, named: list[str]) -> list[Row]:
    writer = PatternWriter(PlainSpeller())
    ends = {"?s": qualification.to_subject, "?o": qualification.to_object}
    branches = []
    for node in (written([iri]) for iri in named):
        for fixed, free in (("?s", "?o"), ("?o", "?s")):
            lines = writer.link(ends[fixed], "?it", node) + writer.link(ends[free], "?it", free)
            branches.append(f"{{ {' '.join(lines)} ?it ?p ?value BIND({node} AS {fixed}) }}")
    sparql = (
        f"SELECT DISTINCT ?it ?s ?o ?p ?value {{ {' UNION '.join(branches)}"
        f" FILTER(?p IN ({written(qualification.qualifiers, ', ')})) }}"
    )
    return knowledge.graph.query(sparql, trusted=True, timeout=_SECONDS).bindings


def _told(knowledge: Knowledge, rows: list[Row], named: list[str], language: str) -> Iterator[str]:
    """Each statement with its qualifiers. Among several, what most of them share is left out."""
    words = replies(language)
    labels = labels_for(knowledge.names, Result({"results": {"bindings": rows}}), language)
    columns = Columns(knowledge.numbers, "SELECT * { ?it ?p ?value }", labels, language)
    shared = Counter((row["p"]["value"], row["value"]["value"]) for row in rows)
    statements = len({row["it"]["value"] for row in rows})
    said: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in rows:
        if statements < 3 or 2 * shared[row["p"]["value"], row["value"]["value"]] <= statements:
            ends = [row[end] for end in "so" if row[end]["value"] not in named] or [
                row["s"],
                row["o"],
            ]
            name = " – ".join(words.value(end, labels) for end in ends)
            fact = f"{labels[row['p']['value']]}: {columns.text(row, 'value')}"
            said[name, row["it"]["value"]].append(fact)
    yield from sorted(f"{name} ({', '.join(sorted(facts))})" for (name, _), facts in said.items())


def in_list_order(knowledge: Knowledge, meaning: Meaning, result: Result) -> Result:
    """The members of one thing's RDF list or sequence, in the order that it gives them."""
    lists = {step.property for step in find(meaning, Step)} & {
        *knowledge.view.idioms.get("lists", ())
    }
    owners = _named(meaning)
    if len(lists) != 1 or len(owners) != 1 or len(result.bindings) < 2:
        return result
    head, (first, rest) = f"{written(owners)} {written(lists)}", (f"<{RDF}first>", f"<{RDF}rest>")
    sparql = (
        f"SELECT ?member ?slot (COUNT(?before) AS ?place) {{ {{ {head}/{rest}* ?before ."
        f" ?before {rest}*/{first} ?member }} UNION {{ {head} ?before . ?before ?slot ?member"
        f' FILTER(STRSTARTS(STR(?slot), "{RDF}_")) }} }} GROUP BY ?member ?slot'
    )
    try:
        rows = knowledge.graph.query(sparql, trusted=True, timeout=_SECONDS).bindings
    except QueryError:
        return result
    places = {
        row["member"]["value"]: int(row.get("slot", row["place"])["value"].rpartition("_")[2])
        for row in rows
    }
    ordered = sorted(
        result.bindings,
        key=lambda row: min(places.get(c["value"], len(rows)) for c in row.values()),
    )
    return Result({**result.json, "results": {"bindings": ordered}}, result.cut)
