"""What is known of a graph, in every language."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...kg.names.matches import Names
from ...kg.rdf.terms import Iri, Term
from ..induction.kinds import Kinds
from ..meaning.formulas import formula_of
from ..meaning.nodes import (
    Among,
    AnyOf,
    Condition,
    IsA,
    OneOf,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Things,
    Value,
)
from ..meaning.paths import Step, inverse
from ..meaning.trees import find
from ..schema.neighbours import Neighbours
from ..schema.paths import Paths
from ..schema.sorts import Schema, Sorts
from .phrases import Phrase


@dataclass(frozen=True, eq=False)
class World:
    schema: Schema
    paths: Paths
    kinds: Kinds
    names: Names
    neighbours: Neighbours

    def links(self, terms: Iterable[Term]) -> frozenset[Step]:
        steps: set[Step] = set()
        for term in terms:
            found = self.names.links(term.value)
            steps.update(map(Step, found.outgoing))
            steps.update(Step(prop, True) for prop in found.incoming)
        steps |= {step for step, needs in self._formulas.items() if all(steps & n for n in needs)}
        return frozenset(steps)

    @cached_property
    def _formulas(self) -> dict[Step, list[frozenset[Step]]]:
        """A lexicon's calculations, each with the steps that its parts may start with."""
        formulas = {Step(prop): formula_of(prop) for prop in self.schema.profile.properties}
        return {
            step: [part.path.first_steps for part in find(formula, Value)]
            for step, formula in formulas.items()
            if formula
        }

    def phrase(self, things: Things) -> Phrase:
        """The phrase for a tree that did not come from this sentence."""
        match things.only:
            case OneOf(terms) if len(terms) < 30 and all(isinstance(t, Iri) for t in terms):
                return Phrase(things, self.sorts(things), named=True, links=self.links(terms))
        return Phrase(things, self.sorts(things))

    @cached_property
    def sorts(self) -> Callable[[Things], Sorts]:
        return lru_cache(5000)(self._sorts)

    def _sorts(self, things: Things) -> Sorts:
        sorts = self.schema.anything
        for condition in things.conditions:
            sorts = sorts & self._admitted(condition) or sorts
        if things.ranking and isinstance(measure := things.ranking.measure, Value):
            sorts = sorts & self.schema.domain(measure.path) or sorts
        return sorts

    def _admitted(self, condition: Condition) -> Sorts:
        schema, sorts = self.schema, 0
        match condition:
            case IsA(classes):
                return schema.members_of_any(classes)
            case Among(things):
                return self.sorts(things)
            case (
                Related(relation, target)
                | RelatedToAll(relation, target)
                | RelatedOnlyTo(relation, target)
            ):
                return schema.follow(inverse(relation), self.sorts(target)) or schema.domain(
                    relation
                )
            case AnyOf(options):
                for option in options:
                    sorts |= self.sorts(option)
            case OneOf(terms):
                for term in terms[:30]:
                    if isinstance(term, Iri):
                        sorts |= schema.of_entity(self.names.entity(term.value).classes)
                    else:
                        sorts |= schema.anything & ~schema.nodes
        return sorts or schema.anything
