"""Holding written entries against the graph: missing terms, and senses that fit no data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

from ...kg.errors import EndpointError, QueryError
from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import Iri, write_term
from ...kg.sparql.prefixes import shorten
from ...kg.stores.graph import Graph, Result
from ..compiler.query import compile_meaning
from ..language.entry import Entry, Frame, Sense
from ..meaning.formulas import formula_of
from ..meaning.nodes import ANYTHING, ITSELF, IsA, Related, Things, Value, narrowed
from ..meaning.paths import SELF, either, inverse
from ..meaning.questions import Meaning, Rows, Whether
from ..meaning.trees import find
from ..schema.sorts import Schema
from .formulas import formulas_in, properties_in, with_formulas
from .notation import write_classes, write_meaning, write_relation
from .path_reader import passing
from .problems import Problem


def check_entries(entries: Iterable[Entry], graph: Graph, profile: Profile) -> list[Problem]:
    checker = Checker(graph, profile)
    problems = (
        Problem(entry.source or entry.word.lemma, cause)
        for entry in entries
        for cause in checker.findings(entry.frame, entry.sense)
    )
    return list(dict.fromkeys(problems))


class Checker:
    """It asks with the grammar's own compiler, so it finds what a question would find."""

    def __init__(self, graph: Graph, profile: Profile) -> None:
        self._graph = graph
        self._profile = profile
        self._plain = Schema(profile)
        self._schema = lru_cache(8)(self._schema_for)
        self._exists = cache(self._matches)
        self.findings = cache(self._findings)

    def example(self, frame: Frame, sense: Sense, names: Names) -> str:
        """A thing that the word is true of, with what its path leads to."""
        if not sense.relation and sense.value:
            row = [sense.value]
        else:
            leads_on = frame not in (Frame.CLASS_NOUN, Frame.ADJECTIVE, Frame.NAME)
            end = (Value(narrowed(sense.relation, _ends(sense))),) if leads_on else ()
            try:
                rows = self._run(Rows(_holders(sense), (ITSELF, *end), limit=1), sense).rows()
            except QueryError:
                rows = []
            row = [term for found in rows for term in found if term]
        labels = names.labels([term.value for term in row if isinstance(term, Iri)], "en")
        return " → ".join(labels.get(term.value, term.value)[:60] for term in row)

    def _findings(self, frame: Frame, sense: Sense) -> list[str]:
        try:
            return list(self._missing(sense)) or list(self._misfits(frame, sense))
        except EndpointError:
            raise
        except QueryError as error:
            return [f"This could not be checked. {error}"]

    def _missing(self, sense: Sense) -> Iterator[str]:
        """A sampled profile may lack a term that the graph has, so the graph has the last word."""
        profile = self._profile
        parts = (sense.relation, sense.value, *map(formula_of, formulas_in([sense])))
        for iri in properties_in(sense):
            if iri not in profile.properties and not self._exists(f"?s {_written(iri)} ?o"):
                yield f"The graph does not use the property {self._short(iri)}."
        tested = [iri for each in find(parts, IsA) for iri in each.classes]
        for iri in dict.fromkeys([*sense.start_classes, *sense.end_classes, *tested]):
            is_profiled = any(name in profile.classes for name in self._plain.descendants(iri))
            if not is_profiled and not self._exists(f"?s a {_written(iri)}"):
                yield f"Nothing in the graph is of the class {self._short(iri)}."
        for value in dict.fromkeys(find(parts, Iri)):
            name = write_term(value)
            if not self._exists(f"{{ {name} ?p ?o }} UNION {{ ?s ?p {name} }}"):
                yield f"The graph does not mention {self._short(value.value)}."

    def _misfits(self, frame: Frame, sense: Sense) -> Iterator[str]:
        if not sense.relation.steps or self._fits(frame, sense):
            return
        prefixes = self._profile.prefixes
        turned = replace(sense, relation=inverse(sense.relation))
        if self._fits(frame, turned):
            written = write_relation(sense.relation, prefixes)
            yield (
                f"The direction of {written} fits no data{self._between(sense)}, but its reverse "
                f"does: {write_meaning(turned, frame, prefixes)}"
            )
        elif frame is Frame.GRADABLE:
            relation = write_relation(sense.relation, prefixes)
            yield f"{relation} leads to no number or date{self._between(sense)}."
        else:
            yield f"No data fits {write_meaning(sense, frame, prefixes)}{self._between(sense)}."

    def _between(self, sense: Sense) -> str:
        ends = (("from", sense.start_classes), ("to", sense.end_classes))
        prefixes = self._profile.prefixes
        return "".join(f" {word} {write_classes(iris, prefixes)}" for word, iris in ends if iris)

    def _fits(self, frame: Frame, sense: Sense) -> bool:
        schema = self._schema(sense)
        path = either(option for option in sense.relation.options if option != SELF)
        if frame in (Frame.NOUN_PP, Frame.GRADABLE) and not schema.domain(path) & schema.nodes:
            return False
        reached = schema.range(path)
        if frame is Frame.GRADABLE and not reached & schema.ordered:
            return False
        return bool(self._run(Whether(_holders(replace(sense, relation=path))), sense).boolean)

    def _run(self, meaning: Meaning, sense: Sense) -> Result:
        return self._graph.query(compile_meaning(meaning, self._schema(sense)), trusted=True)

    def _schema_for(self, sense: Sense) -> Schema:
        return (
            Schema(with_formulas(self._profile, [sense])) if formulas_in([sense]) else self._plain
        )

    def _matches(self, pattern: str) -> bool:
        return bool(self._graph.query(f"ASK {{ {pattern} }}", trusted=True).boolean)

    def _short(self, iri: str) -> str:
        return shorten(iri, self._profile.prefixes)


def _holders(sense: Sense) -> Things:
    things = _members(sense.start_classes)
    return things.plus(Related(sense.relation, _ends(sense))) if sense.relation else things


def _ends(sense: Sense) -> Things:
    tested = ANYTHING if sense.value is None else passing(sense.operator, (sense.value,))
    return _members(sense.end_classes).plus(*tested.conditions)


def _members(classes: tuple[str, ...]) -> Things:
    return Things((IsA(classes),)) if classes else ANYTHING


def _written(iri: str) -> str:
    return write_term(Iri(iri))
