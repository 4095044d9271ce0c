"""How the members of a class are linked to one entity, which only the data can tell."""

from functools import lru_cache

from ...kg.errors import QueryError, QueryTimeoutError
from ...kg.rdf.terms import Iri, Term, write_term
from ...kg.stores.graph import Graph
from ...kg.view.patterns import PatternWriter, PlainSpeller
from ..meaning.paths import Step
from .sorts import Schema

_SAMPLE = 2000


class Neighbours:
    def __init__(self, graph: Graph, schema: Schema) -> None:
        self._graph, self._schema = graph, schema
        self.steps = lru_cache(5000)(self._steps)

    def _steps(self, classes: tuple[str, ...], entities: tuple[Term, ...]) -> dict[Step, int]:
        """The steps from a member to one of the entities, with how many members take each."""
        stated = [iri for c in classes for iri in self._schema.stated_classes(c)][:40]
        kinds = ", ".join(write_term(Iri(iri)) for iri in stated)
        routes = self._schema.profile.membership(stated[0]).routes
        is_a = " ".join(PatternWriter(PlainSpeller()).link(routes, "?x", "?type"))
        counts = {}
        for inverse in (False, True):
            links = " UNION ".join(
                f"{{ {end} ?p ?x }}" if inverse else f"{{ ?x ?p {end} }}"
                for end in map(write_term, entities)
            )
            typed = f"FILTER EXISTS {{ {is_a} FILTER(?type IN ({kinds})) }}"
            sparql = (
                f"SELECT ?p (COUNT(*) AS ?n) WHERE {{ SELECT ?p WHERE {{ {links} {typed} }}"
                f" LIMIT {_SAMPLE} }} GROUP BY ?p"
            )
            try:
                rows = self._graph.query(sparql, trusted=True).rows()
            except QueryTimeoutError:
                # Going on without the evidence would make the reading depend on the store's load.
                raise
            except QueryError:
                # With no evidence the link stays unresolved, and the question is declined.
                continue
            for prop, count in rows:
                if prop and count and self._schema.is_shown(prop.value):
                    counts[Step(prop.value, inverse)] = int(count.value)
        return counts
