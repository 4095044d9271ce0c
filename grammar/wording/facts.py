"""Small samples of a graph's statements, to build questions around."""

from functools import cached_property
from typing import NamedTuple

from ...kg.errors import QueryError
from ...kg.profile.standard_terms import ALTERNATIVE_LABELS, LABELS
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import Literal, Term, is_valid_iri
from ...kg.stores.graph import Graph
from ..composition.world import World
from ..language.concepts import concept_index
from ..language.pack import LANGUAGES
from ..meaning.paths import Path, Step
from ..schema.sorts import Sorts
from .shapes import is_sayable

_SAMPLE_SIZE = 150
_SECONDS = 1.0
_LONGEST_VALUE = 40


class Edge(NamedTuple):
    """A step that members of a class can take, and the class that it leads to, if any."""

    start: str
    step: Step
    end: str | None
    sorts: Sorts
    triples: int

    @property
    def relation(self) -> Path:
        return Path.of(self.step)


class Facts:
    def __init__(self, graph: Graph, world: World) -> None:
        self._graph, self._world = graph, world
        self._samples: dict[Edge, list[tuple[Term, Term]]] = {}

    @cached_property
    def edges(self) -> dict[str, list[Edge]]:
        """By class; the classes that the graph says most about come first."""
        schema = self._world.schema
        found: dict[str, list[Edge]] = {}
        classes = {
            c: p
            for c, p in schema.profile.classes.items()
            if schema.is_shown(c) and p.entities and is_sayable(schema, c)
        }
        for iri, partition in sorted(classes.items()):
            for prop, used in sorted(partition.properties.items()):
                if not schema.is_shown(prop) or prop in (*LABELS, *ALTERNATIVE_LABELS):
                    continue
                if used.datatypes and not _is_key(prop):
                    edge = Edge(iri, Step(prop), None, schema.values_of(prop), used.triples)
                    found.setdefault(iri, []).append(edge)
                for end, triples in sorted(used.object_classes.items()):
                    known = end if end in classes else None
                    sorts = schema.sort_of(end) or schema.untyped
                    found.setdefault(iri, []).append(Edge(iri, Step(prop), known, sorts, triples))
                    if known:
                        back = Edge(known, Step(prop, True), iri, schema.sort_of(iri), triples)
                        found.setdefault(known, []).append(back)
        return dict(sorted(found.items(), key=lambda item: -_weight(item[1])))

    def of(self, edge: Edge) -> list[tuple[Term, Term]]:
        """Some members of the edge's class, each with what it reaches."""
        if edge not in self._samples:
            self._samples[edge] = self._sample(edge)
        return self._samples[edge]

    def _sample(self, edge: Edge) -> list[tuple[Term, Term]]:
        subject, value = ("?end", "?start") if edge.step.inverse else ("?start", "?end")
        view = self._world.schema.profile
        try:
            lines = [
                view.sparql(edge.step.property, subject, value, short=False),
                view.sparql(edge.start, "?start", short=False, stem="first"),
                view.sparql(edge.end, "?end", short=False, stem="second") if edge.end else "",
            ]
            if "UNION" in lines[0]:
                # Else Oxigraph runs the branches whole for each member of the class.
                lines[0] = f"{{ SELECT ?start ?end WHERE {{ {lines[0]} }} }}"
            sparql = f"SELECT ?start ?end WHERE {{ {' '.join(lines)} }} LIMIT {_SAMPLE_SIZE}"
            rows = self._graph.query(sparql, trusted=True, timeout=_SECONDS).rows()
        except QueryError:
            return []
        pairs = ((s, e) for s, e in rows if s and e and _can_be_named(s) and _can_be_named(e))
        return sorted(pairs, key=repr)


def _weight(edges: list[Edge]) -> float:
    return sum(edge.triples**0.25 for edge in edges)


def _is_key(prop: str) -> bool:
    """Nobody asks for the highest "owner id"."""
    words = readable_name(prop).split()
    evoked = (e for code in LANGUAGES for e in concept_index(code).evoked(words[-1]))
    return len(words) > 1 and any(e.concept == "identifier" and not e.weak for e in evoked)


def _can_be_named(term: Term) -> bool:
    if isinstance(term, Literal):
        return 0 < len(term.value.strip()) <= _LONGEST_VALUE and term.value.isprintable()
    return is_valid_iri(term.value)
