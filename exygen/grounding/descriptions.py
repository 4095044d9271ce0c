"""What the graph holds about one thing or one property, in a few lines for a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...kg.errors import QueryError
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import RDF_TYPE, Iri, Literal, Term, is_valid_iri, write_term
from ...kg.support.folding import fold
from ...kg.view.view import VIEW
from .catalogue import PROBE_SECONDS, Catalogue, quoted

MAX_FACTS = 2000
VALUES_SHOWN = 4
PARTS_SHOWN = 2

Cell = Mapping[str, str]
# By property, the objects; a blank node is its identifier in the result.
Facts = dict[str, list[Term | str]]


@dataclass(frozen=True)
class Describer:
    catalogue: Catalogue
    language: str = "en"
    # How much the question bears on a property. The others are left out first.
    weights: Mapping[str, float] = field(default_factory=dict)

    def named(self, terms: Iterable[Term]) -> list[str]:
        """Each term as a query writes it, with its label where the IRI does not spell that."""
        terms = list(terms)
        iris = [term.value for term in terms if isinstance(term, Iri)]
        labels = self.catalogue.labels(iris, self.language)
        return [
            self.catalogue.written(term)
            + (_label_beside(term.value, labels[term.value]) if isinstance(term, Iri) else "")
            for term in terms
        ]

    def value(self, term: Term, holder: str | None) -> str:
        """A text with where it stands, in the graph's own terms."""
        catalogue = self.catalogue
        if holder and holder.startswith(VIEW):
            return f"{catalogue.written(term)}, as ?o in {{ {catalogue.pattern(holder)} }}"
        return catalogue.written(term) + (
            f", a value of {catalogue.explained(holder)}" if holder else ""
        )

    def thing(self, iri: str, characters: int) -> str:
        """Its values, the values of its nameless parts, and what points to it."""
        facts, parts = self._facts(iri)
        ranked = sorted(facts, key=lambda it: (it != RDF_TYPE, *self._rank(it)))
        lines = [self._line(name, facts[name], parts) for name in ranked]
        incoming = self._incoming(iri)
        kept = _within(lines, characters - min(sum(map(len, incoming)), characters // 3))
        kept += _within(incoming, characters - sum(map(len, kept)))
        if not kept:
            return f"{self.catalogue.short(iri)} is in no triple."
        return "\n  ".join([self.named([Iri(iri)])[0], *kept])

    def values(self, predicate: str, containing: str = "", limit: int = 30) -> list[str]:
        """The commonest objects of a property, each with the number of its triples."""
        pattern = f"?s {write_term(Iri(predicate))} ?o FILTER(!isBlank(?o))"
        if containing:
            text = write_term(Literal(containing.lower()))
            named = (it.term for it in self.catalogue.names.partial(containing, 200))
            things = [write_term(it) for it in named if isinstance(it, Iri)]
            listed = f" || ?o IN ({', '.join(things)})" if things else ""
            pattern += f" FILTER(CONTAINS(LCASE(STR(?o)), {text}){listed})"
        query = f"SELECT ?o (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?o"
        rows = self.catalogue.rows(f"{query} ORDER BY DESC(?n) STR(?o) LIMIT {limit}")
        counted = [(term, count.value) for term, count in rows if term and count]
        names = self.named(term for term, _ in counted)
        return [f"{name} ({count})" for name, (_, count) in zip(names, counted, strict=True)]

    def in_my_language(self, terms: Sequence[Term]) -> list[Term]:
        """Of a text in many languages, only those that the question may use."""
        wanted = (None, "", self.language, "en", "mul")
        kept = [it for it in terms if _language_of(it) in wanted]
        return kept or list(terms)

    def _rank(self, predicate: str) -> tuple[bool, float, bool, str]:
        view, weight = self.catalogue.view, self.weights.get(predicate, 0)
        return predicate in view.bookkeeping, -weight, predicate in view.plumbing, predicate

    def _facts(self, iri: str) -> tuple[Facts, dict[Term | str, Facts]]:
        query = (
            f"SELECT DISTINCT ?p ?o ?q ?v {{ {write_term(Iri(iri))} ?p ?o"
            f" OPTIONAL {{ ?o ?q ?v FILTER({_is_part(iri)}) }} }} LIMIT {MAX_FACTS}"
        )
        facts: Facts = {}
        parts: dict[Term | str, Facts] = {}
        for row in self._bindings(query):
            node = _node(row["o"])
            if node not in facts.setdefault(row["p"]["value"], []):
                facts[row["p"]["value"]].append(node)
            if "q" in row:
                parts.setdefault(node, {}).setdefault(row["q"]["value"], []).append(_node(row["v"]))
        return facts, parts

    def _line(self, predicate: str, nodes: list[Term | str], parts: dict[Term | str, Facts]) -> str:
        if not (nested := [node for node in nodes if node in parts]):
            return self._statement(predicate, nodes, VALUES_SHOWN)
        inner = sorted(
            " ; ".join(self._statement(name, parts[node][name], 1) for name in sorted(parts[node]))
            for node in nested[:20]
        )
        plain = [node for node in nodes if node not in parts and not isinstance(node, str)]
        shown = [*self.named(plain[:PARTS_SHOWN]), *(f"[ {it} ]" for it in inner[:PARTS_SHOWN])]
        more = f" ({len(nodes)} in all)" if len(nodes) > len(shown) else ""
        return f"{self._predicate(predicate)} {', '.join(shown)}{more}"

    def _statement(self, predicate: str, nodes: list[Term | str], most: int) -> str:
        terms = self.in_my_language([node for node in nodes if not isinstance(node, str)])
        shown = self.named(sorted(terms, key=lambda term: term.value)[:most]) or ["[]"]
        more = f" ({len(nodes)} in all)" if len(nodes) > len(shown) else ""
        return f"{self._predicate(predicate)} {', '.join(shown)}{more}"

    def _predicate(self, iri: str) -> str:
        return "a" if iri == RDF_TYPE else self.catalogue.explained(iri)

    def _incoming(self, iri: str) -> list[str]:
        query = (
            "SELECT ?p (COUNT(*) AS ?n) (MIN(IF(isIRI(?s), STR(?s), '')) AS ?one)"
            f" {{ ?s ?p {write_term(Iri(iri))} }} GROUP BY ?p ORDER BY DESC(?n) ?p LIMIT 20"
        )
        lines = []
        for row in self._bindings(query):
            one = row.get("one", {}).get("value", "")
            example = f", such as {self.named([Iri(one)])[0]}" if one and is_valid_iri(one) else ""
            predicate = self.catalogue.explained(row["p"]["value"])
            lines.append(f"is the {predicate} of {row['n']['value']}{example}")
        return lines

    def _bindings(self, query: str) -> list[dict[str, dict[str, str]]]:
        try:
            result = self.catalogue.graph.query(query, trusted=True, timeout=PROBE_SECONDS)
        except QueryError:
            return []
        return [row for row in result.bindings if "p" in row]


def _is_part(iri: str) -> str:
    """Publishers mint the IRIs of a thing's events and value nodes below its own."""
    return f"isBlank(?o) || STRSTARTS(STR(?o), {write_term(Literal(iri + '/'))})"


def _node(cell: Cell) -> Term | str:
    if cell["type"] == "uri":
        return Iri(cell["value"])
    if cell["type"] == "literal":
        return Literal(cell["value"], cell.get("datatype"), cell.get("xml:lang"))
    return str(cell["value"])


def _language_of(term: Term) -> str | None:
    return (term.language or "").partition("-")[0] if isinstance(term, Literal) else None


def _label_beside(iri: str, label: str) -> str:
    spelled = fold(label).replace(" ", "") == fold(readable_name(iri)).replace(" ", "")
    return "" if spelled or label == iri else f" {quoted(label)}"


def _within(lines: list[str], characters: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) <= characters:
            kept.append(line)
            characters -= len(line)
    return kept + [f"({len(lines) - len(kept)} more properties)"] * (len(kept) < len(lines))
