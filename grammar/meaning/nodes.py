"""The meaning of a question: a small immutable tree that every other feature reads."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Literal, Term


class Step(NamedTuple):
    property: str
    inverse: bool = False

    def reversed(self) -> Step:
        return Step(self.property, not self.inverse)


Path = tuple[Step, ...]
# A union of paths. `SELF` leads from a thing to itself.
Relation = tuple[Path, ...]
SELF: Relation = ((),)


@lru_cache(100_000)
def inverse(relation: Relation) -> Relation:
    return tuple(tuple(step.reversed() for step in reversed(path)) for path in relation)


def chain(first: Relation, second: Relation) -> Relation:
    return tuple(start + end for start in first for end in second)


class Operator(StrEnum):
    EQUAL = "="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="


class Function(StrEnum):
    COUNT = "count"
    SUM = "sum"
    AVERAGE = "avg"
    MINIMUM = "min"
    MAXIMUM = "max"


@dataclass(frozen=True)
class Things:
    """The nodes or values that meet all the conditions."""

    conditions: tuple[Condition, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The parser hashes each deep tree many times."""
        return hash(self.conditions)


@dataclass(frozen=True, slots=True)
class Column:
    """From a thing along `relation` to those among `target`, and on along `value`.

    With a `function`, the count, sum or the like of all that is reached.
    """

    relation: Relation = SELF
    target: Things = Things()
    function: Function | None = None
    value: Relation = SELF

    @property
    def route(self) -> Relation:
        return chain(self.relation, self.value)


@dataclass(frozen=True, slots=True)
class IsA:
    """A member of one of the classes, or of a subclass. UNTYPED admits nodes with no type."""

    classes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Related:
    relation: Relation
    target: Things = Things()


@dataclass(frozen=True, slots=True)
class Not:
    things: Things


@dataclass(frozen=True, slots=True)
class AnyOf:
    """With a single option, this only closes the scope of that option's superlative."""

    options: tuple[Things, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """One value: the column's function over all of `things`, such as their average age."""

    things: Things
    column: Column


@dataclass(frozen=True, slots=True)
class Compare:
    """The thing's `measure` against a number, a date, a year (xsd:gYear) or a summary."""

    measure: Column
    operator: Operator
    value: Literal | Summary


class Position(StrEnum):
    ANYWHERE = "anywhere"
    START = "start"
    END = "end"


@dataclass(frozen=True, slots=True)
class Contains:
    """A text value that holds `text`, in any letter case."""

    text: str
    position: Position = Position.ANYWHERE


@dataclass(frozen=True, slots=True)
class Extreme:
    """The best of those that meet the other conditions: all that tie, or `count` after `skip`."""

    measure: Column
    highest: bool = True
    count: int | None = None
    skip: int = 0


Condition = IsA | OneOf | Related | Not | AnyOf | Compare | Contains | Extreme


@dataclass(frozen=True, slots=True)
class Order:
    column: Column
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Meaning:
    """A table about `things`; or, if `yes_no`, whether there are any.

    A column's function runs over all the things, or over each by itself if `grouped`.
    """

    things: Things
    columns: tuple[Column, ...] = (Column(),)
    grouped: bool = False
    order: tuple[Order, ...] = ()
    limit: int | None = None
    yes_no: bool = False


def is_filter(condition: Condition) -> bool:
    """Whether it only tests a value that something else must bind."""
    match condition:
        case Compare(measure):
            return measure == Column()
        case AnyOf(options):
            return all(is_filter(c) for option in options for c in option.conditions)
    return isinstance(condition, Contains)


def binds(condition: Condition) -> bool:
    """Whether it yields things by itself, and does not only narrow them."""
    if isinstance(condition, AnyOf):
        return all(any(map(binds, option.conditions)) for option in condition.options)
    if isinstance(condition, IsA):
        return UNTYPED not in condition.classes
    return isinstance(condition, OneOf | Related)
