"""Entities of one name: which could be meant, and what tells them apart."""

from collections.abc import Callable

from ...kg.rdf.terms import Iri, Term, local_name, write_term
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..composition.phrases import Table
from ..composition.world import World
from ..meaning.nodes import OneOf, Related
from ..meaning.questions import Meaning
from ..meaning.trees import find, substitute
from ..schema.sorts import is_builtin

_CLEARLY_PROMINENT = 2.0
_MAX_CHOICES = 5


class Namesakes:
    def __init__(
        self,
        graph: Graph,
        world: World,
        finds_nothing: Callable[[Table], bool],
        language: str,
        preferred: list[str],
    ) -> None:
        self._graph, self._world, self._finds_nothing = graph, world, finds_nothing
        self._language, self._preferred = language, preferred

    def options(
        self, table: Table, named: OneOf, *, all_of_them: bool = False
    ) -> list[tuple[Term, Table]]:
        """Those of one name that the question could be about, unless one stands out."""
        names = self._world.names
        steps = {
            step.reversed()
            for k in find(table.meaning, Related)
            if named in k.target.conditions
            for step in k.relation.last_steps
        }
        steps |= {
            step
            for k in table.columns
            for step in k.path.first_steps
            if named in table.head.things.conditions
        }
        terms = [term for term in named.terms if steps & self._world.links([term])] or list(
            named.terms
        )
        terms = [term for term in terms if term.value in self._preferred] or terms
        prominence = {term: names.entity(term.value).prominence for term in terms}
        best = prominence[terms[0]]
        alike = [term for term in terms if prominence[term] * _CLEARLY_PROMINENT > best][
            :_MAX_CHOICES
        ] or terms[:1]
        alike = list(named.terms[:_MAX_CHOICES]) if all_of_them else alike
        options = [
            (
                term,
                _with_meaning(self._world, substitute(table.meaning, named, OneOf((term,)))),
            )
            for term in alike
        ]
        if len(options) > 1 and not table.yes_no:
            options = [
                option for option in options if not self._finds_nothing(option[1])
            ] or options
        return options

    def distinctions(self, terms: list[Term]) -> list[str]:
        """Each one's label and, where labels are equal, a neighbour that tells them apart."""
        names, language = self._world.names, self._language
        labels = names.labels([term.value for term in terms], language)
        texts = [labels[term.value] for term in terms]
        if len(set(map(fold, texts))) == len(texts):
            return texts
        shared = sorted(
            frozenset.intersection(*(names.links(term.value).outgoing for term in terms))
        )
        used = self._world.schema.profile.properties
        shared = [p for p in shared if p in used and not is_builtin(p)]
        for prop in sorted(
            shared, key=lambda p: (bool(used[p].datatypes), used[p].distinct_objects)
        )[:6]:
            values = [self._first_value(term, prop) for term in terms]
            if len(set(values)) == len(values) and all(values):
                return [f"{text}, {value}" for text, value in zip(texts, values, strict=True)]
        return [
            f"{text} ({local_name(term.value)})" for text, term in zip(texts, terms, strict=True)
        ]

    def _first_value(self, term: Term, prop: str) -> str:
        sparql = (
            f"SELECT ?value WHERE {{ {write_term(term)} {write_term(Iri(prop))} ?value }} LIMIT 1"
        )
        for (value,) in self._graph.query(sparql, trusted=True).rows():
            if isinstance(value, Iri):
                return self._world.names.labels([value.value], self._language)[value.value]
            return value.value if value else ""
        return ""


def _with_meaning(world: World, meaning: Meaning) -> Table:
    return Table.of(meaning, world.phrase(meaning.things))
