"""What a model may look up in a graph. The agent's own model and those over MCP get the same."""

from dataclasses import dataclass

from rapidfuzz import fuzz

from ...kg.errors import LexygenError
from ...kg.names.matches import Match, Names
from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Iri, Term, is_valid_iri
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.descriptions import Describer
from .samples import Samples
from .shapes import Shapes

MATCHES = 10
TERMS = 8
LEAST_SIMILARITY = 80
ROWS = 20
QUERY_SECONDS = 10.0
THING_CHARACTERS = 3500
TEXT_LIMIT = 2000


def name_matches(names: Names, text: str) -> list[Match]:
    """Whole names, then parts of names; failing both, what `text` may be a mistyping of."""
    if not fold(text):
        return []
    exact = [match for matches in names.exact([text]).values() for match in matches]
    found: dict[Term, Match] = {}
    for match in exact + names.partial(text) or names.similar(text):
        found.setdefault(match.term, match)
    return list(found.values())


@dataclass(frozen=True)
class LookUps:
    """Each gives a short text, or raises LexygenError."""

    catalogue: Catalogue
    samples: Samples
    language: str = "en"

    @property
    def _describer(self) -> Describer:
        return Describer(self.catalogue, self.language)

    def find_entity(self, name: str) -> str:
        matches = name_matches(self.catalogue.names, _bounded(name))
        lines = [self._match(match) for match in matches[:MATCHES]]
        lines += ["(and more; give more words)"] * (len(matches) > MATCHES)
        return "\n".join(lines + self._terms_like(name)) or f"Nothing is named like {quoted(name)}."

    def describe(self, term: str) -> str:
        iri, catalogue = self._iri(term), self.catalogue
        shapes, parts = Shapes(self._describer, self.samples), []
        if iri in catalogue.profile.classes:
            parts.append(shapes.full(iri, 50, listed=150))
        if below := catalogue.subclasses(iri):
            parts.append(f"Subclasses with members: {', '.join(map(catalogue.short, below[:60]))}")
        if use := catalogue.profile.properties.get(iri):
            owners = [n for n, it in catalogue.profile.classes.items() if iri in it.properties]
            ends = ", ".join(map(self._class, [*use.object_classes, *use.datatypes][:15]))
            starts = ", ".join(map(self._class, owners[:15]))
            parts.append(f"A property with {use.triples} triples, from {starts} to {ends}.")
            parts.append(f"Commonest values: {', '.join(self._describer.values(iri, limit=8))}")
        thing = self._describer.thing(iri, THING_CHARACTERS // (3 if parts else 1))
        return "\n".join([*parts, shapes.comment(iri), thing] if parts else [thing])

    def list_values(self, property: str, containing: str = "") -> str:
        iri = self._iri(property)
        if not self.catalogue.has(Iri(iri)):
            raise LexygenError(f"The graph has no {self.catalogue.short(iri)}.")
        values = self._describer.values(iri, _bounded(containing))
        heading = "The commonest values, each with its number of triples:"
        return "\n".join([heading, *values]) if values else "No such value was found."

    def try_query(self, sparql: str) -> str:
        declared = declare_prefixes(sparql, self.catalogue.prefixes)
        result = self.catalogue.graph.query(declared, row_limit=1000, timeout=QUERY_SECONDS)
        if result.boolean is not None:
            return str(result.boolean).lower()
        variables, rows = result.variables[:12], result.rows()[:ROWS]
        lines = [f"{'Over ' * result.cut}{len(result.bindings)} rows: {' | '.join(variables)}"]
        for row, cells in zip(rows, result.bindings, strict=False):
            shown = (
                self._describer.named([term])[0] if term else "[]" if name in cells else "-"
                for name, term in zip(variables, row, strict=False)
            )
            lines.append(" | ".join(shown))
        return "\n".join(
            lines + [f"(only the first {ROWS} are shown)"] * (len(result.bindings) > ROWS)
        )

    def _iri(self, term: str) -> str:
        term = _bounded(term).strip().removeprefix("<").removesuffix(">")
        prefix, colon, local = term.partition(":")
        namespace = self.catalogue.prefixes.get(prefix)
        iri = namespace + local if namespace else term
        if not colon or not is_valid_iri(iri):
            raise LexygenError(f"{quoted(term)} is no IRI or prefixed name. Use find_entity first.")
        return iri

    def _class(self, iri: str) -> str:
        return "nodes with no type" if iri == UNTYPED else self.catalogue.explained(iri)

    def _match(self, match: Match) -> str:
        if not isinstance(match.term, Iri):
            return self._describer.value(match.term, match.property)
        name = self._describer.named([match.term])[0]
        kinds = ", ".join(
            map(self.catalogue.explained, self.catalogue.narrowest(match.classes)[:3])
        )
        return f"{name}{f', a {kinds}' * bool(kinds)}, in {match.prominence} triples"

    def _terms_like(self, name: str) -> list[str]:
        catalogue, key = self.catalogue, fold(name)
        scored = []
        for iri in catalogue.vocabulary:
            labels = {fold(catalogue.label(iri, language)) for language in (self.language, "en")}
            score = max(
                fuzz.token_set_ratio(key, label) + fuzz.ratio(key, label) / 100 for label in labels
            )
            if score >= LEAST_SIMILARITY and (kind := self._kind(iri)):
                scored.append((-score, iri, kind))
        return [
            f"the {kind} {self._describer.named([Iri(iri)])[0]}"
            for _, iri, kind in sorted(scored)[:TERMS]
        ]

    def _kind(self, iri: str) -> str | None:
        if iri in self.catalogue.profile.properties:
            return "property"
        known = iri in self.catalogue.profile.classes or self.catalogue.subclasses(iri)
        return "class" if known and iri != UNTYPED else None


def _bounded(text: str) -> str:
    if len(text) > TEXT_LIMIT:
        raise LexygenError(f"The limit for a name is {TEXT_LIMIT:,} characters.")
    return text
