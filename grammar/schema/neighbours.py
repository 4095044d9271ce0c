"""How the members of a class are linked to one entity, which only the data can tell."""

from functools import lru_cache

from ...kg.errors import QueryError
from ...kg.rdf.terms import Iri, Term, write_term
from ...kg.stores.graph import Graph
from ..meaning.paths import Step
from .sorts import Schema, is_builtin

_SAMPLE = 2000
_SECONDS = 3.0


class Neighbours:
    def __init__(self, graph: Graph, schema: Schema) -> None:
        self._graph, self._schema = graph, schema
        self.steps = lru_cache(5000)(self._steps)

    def _steps(self, classes: tuple[str, ...], entities: tuple[Term, ...]) -> dict[Step, int]:
        """The steps from a member to one of the entities, with how many members take each."""
        stated = [Iri(iri) for c in classes for iri in self._schema.stated_classes(c)]
        kinds = ", ".join(map(write_term, stated[:40]))
        counts = {}
        for inverse in (False, True):
            links = " UNION ".join(
                f"{{ {end} ?p ?x }}" if inverse else f"{{ ?x ?p {end} }}"
                for end in map(write_term, entities)
            )
            typed = f"FILTER EXISTS {{ ?x a ?type FILTER(?type IN ({kinds})) }}"
            sparql = (
                f"SELECT ?p (COUNT(*) AS ?n) WHERE {{ SELECT ?p WHERE {{ {links} {typed} }}"
                f" LIMIT {_SAMPLE} }} GROUP BY ?p"
            )
            try:
                rows = self._graph.query(sparql, trusted=True, timeout=_SECONDS).rows()
            except QueryError:
                # With no evidence the link stays unresolved, and the question is declined.
                continue
            for prop, count in rows:
                if prop and count and not is_builtin(prop.value):
                    counts[Step(prop.value, inverse)] = int(count.value)
        return counts
