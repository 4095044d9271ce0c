"""The meaning of a question: a small immutable tree that every other feature reads."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from ..kg.terms import Literal, Term


@dataclass(frozen=True, slots=True)
class Step:
    property: str
    inverse: bool = False


Path = tuple[Step, ...]
# A union of paths. `SELF` leads from a thing to itself.
Relation = tuple[Path, ...]
SELF: Relation = ((),)


def inverse(relation: Relation) -> Relation:
    return tuple(
        tuple(Step(step.property, not step.inverse) for step in reversed(path)) for path in relation
    )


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


@dataclass(frozen=True, slots=True)
class Things:
    """The nodes or values that meet all the conditions."""

    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True, slots=True)
class Column:
    """What `relation` reaches from a thing, if among `target`; or `function` of all of that."""

    relation: Relation = SELF
    target: Things = Things()
    function: Function | None = None


@dataclass(frozen=True, slots=True)
class IsA:
    """A member of one of the classes, or of a subclass."""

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
