"""What the parts of a description need of one another. A noun has clauses, which have nouns."""

from dataclasses import dataclass, field
from typing import Protocol

from ...kg.rdf.terms import Literal, Term
from ..composition.world import World
from ..meaning.nodes import Compare, Expression, Operator, Things
from ..meaning.paths import Path
from ..schema.sorts import Sorts
from .clauses import Clause
from .phrasebook import Nominal, Noun, Phrasebook
from .word_choice import WordChoice


@dataclass
class Description:
    """A noun phrase, with what is said of it kept apart, for a question to make its verb of."""

    head: Nominal
    sorts: Sorts
    clauses: list[Clause] = field(default_factory=list)
    # "class", "name", "role" (the capital of X), "best", "among" (those of X) or "unknown".
    kind: str = "class"
    # For a role: its noun alone, and whose it is. For "among": the group.
    role: Nominal | None = None
    owner: Nominal | None = None
    # Whether it picks out certain things, and so takes "the" wherever it stands.
    definite: bool = False


class Measuring(Protocol):
    """See `measures.Measures`."""

    def column(self, column: Expression, sorts: Sorts) -> Nominal: ...

    def summary(self, things: Things, column: Expression) -> Nominal: ...

    def comparison(self, compare: Compare, sorts: Sorts) -> Clause: ...

    def between(self, lower: Compare, upper: Compare, sorts: Sorts) -> Clause: ...

    def timed(self, relation: Path, operator: Operator, value: Literal, sorts: Sorts) -> Clause: ...


class Describing(Protocol):
    """See `descriptions.Describer`."""

    world: World
    book: Phrasebook
    words: WordChoice

    @property
    def measures(self) -> Measuring: ...

    def describe(self, things: Things, within: Sorts, noun: Noun | None = None) -> Description: ...

    def phrase(
        self, things: Things, within: Sorts, determiner: str = "a", noun: Noun | None = None
    ) -> Nominal: ...

    def whole(self, described: Description, determiner: str) -> Nominal: ...

    def class_phrase(self, sorts: Sorts) -> Nominal | None: ...

    def names(self, terms: tuple[Term, ...], conjunction: str, within: Sorts) -> Nominal: ...

    def owned(self, head: Nominal, owner: Nominal) -> Nominal: ...

    def apposed(self, kind: Nominal, name: Nominal) -> Nominal: ...

    def beyond(self, relation: Path, start: Sorts, target: Things) -> Things: ...
