"""Sets of things, and expressions that give a thing its values. Each may hold the other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Literal, Term
from ...kg.support.lazy import lazy
from .paths import SELF, Check, Path, chain, either, inverse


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


class Operation(StrEnum):
    PLUS = "plus"
    MINUS = "minus"
    TIMES = "times"
    RATIO = "ratio"
    # The difference without its sign.
    GAP = "gap"
    # The left as a percentage of the right.
    PERCENT = "percent"


class Period(StrEnum):
    CENTURY = "century"
    DECADE = "decade"
    YEAR = "year"
    # A month of one year, as "2020-03"; and of any year, as 3.
    MONTH = "month"
    MONTH_OF_YEAR = "month_of_year"
    DAY = "day"


class Position(StrEnum):
    ANYWHERE = "anywhere"
    START = "start"
    END = "end"
    WHOLE = "whole"


# Sets


@dataclass(frozen=True)
class Things:
    """The nodes or values that meet all the conditions; with a ranking, the best of those."""

    conditions: tuple[Condition, ...] = ()
    ranking: Ranking | None = None

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def _hash(self) -> int:
        """The parser hashes each deep tree many times."""
        return hash((self.conditions, self.ranking))

    @property
    def only(self) -> Condition | None:
        """The condition that says all there is to say of the things, if there is one."""
        return self.conditions[0] if len(self.conditions) == 1 and not self.ranking else None

    @property
    def as_conditions(self) -> tuple[Condition, ...]:
        """To be among the things. Conditions beside these do not change who wins a ranking."""
        return (Among(self),) if self.ranking else self.conditions

    def plus(self, *conditions: Condition) -> Things:
        """The conditions apply before the ranking."""
        return Things(self.conditions + conditions, self.ranking)

    def keeping(self, keep: Callable[[Condition], bool]) -> Things:
        return Things(tuple(filter(keep, self.conditions)), self.ranking)

    def ranked(self, ranking: Ranking | None) -> Things:
        return Things(self.conditions, ranking)


ANYTHING = Things()


@dataclass(frozen=True, slots=True)
class Ranking:
    """All that tie for the best, or `count` after `skip`. With `per`, in each group by itself."""

    measure: Expression
    highest: bool = True
    count: int | None = None
    skip: int = 0
    per: tuple[Expression, ...] = ()


@dataclass(frozen=True, slots=True)
class IsA:
    """A member of one of the classes, or of a subclass. UNTYPED admits nodes with no type."""

    classes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Among:
    """One of a set that has a ranking of its own."""

    things: Things


@dataclass(frozen=True, slots=True)
class Related:
    """The relation leads to some of the target."""

    relation: Path
    target: Things = ANYTHING


@dataclass(frozen=True, slots=True)
class RelatedToAll:
    """The relation leads to every one of the target, which is not empty."""

    relation: Path
    target: Things


@dataclass(frozen=True, slots=True)
class RelatedOnlyTo:
    """The relation leads to some of the target, and to nothing else."""

    relation: Path
    target: Things


@dataclass(frozen=True, slots=True)
class Not:
    things: Things


@dataclass(frozen=True, slots=True)
class AnyOf:
    options: tuple[Things, ...]


@dataclass(frozen=True, slots=True)
class Compare:
    """Some value of `measure` stands so to some value of the other side."""

    measure: Expression
    operator: Operator
    value: Operand


@dataclass(frozen=True, slots=True)
class Contains:
    """A text value that holds `text`, in any letter case."""

    text: str
    position: Position = Position.ANYWHERE


Condition = (
    IsA | OneOf | Among | Related | RelatedToAll | RelatedOnlyTo | Not | AnyOf | Compare | Contains
)


@dataclass(frozen=True, slots=True)
class Where(Check):
    """The leg of a path that asks the node reached to be among the things."""

    things: Things


def narrowed(path: Path, things: Things) -> Path:
    """The path, ending only among the things."""
    return path if things == ANYTHING else chain(path, Path.of(Where(things)))


def split(path: Path) -> tuple[Path, Things, Path]:
    """The path up to its last condition, that condition, and the rest."""
    cuts = [
        (Path.of(*legs[:at]), leg.things, Path.of(*legs[at + 1 :]))
        for legs in path.sequences
        for at, leg in [(at, leg) for at, leg in enumerate(legs) if isinstance(leg, Where)][-1:]
    ]
    if cuts:
        before, after = either(cut[0] for cut in cuts), either(cut[2] for cut in cuts)
        if chain(narrowed(before, cuts[0][1]), after) == path:
            return before, cuts[0][1], after
    return path, ANYTHING, SELF


# Expressions. Each has a `path`, to the values that it is made from, and a `function`, which is
# None unless it is an Aggregate.


class _Single:
    __slots__ = ()

    @property
    def function(self) -> None:
        return None


@dataclass(frozen=True, slots=True)
class Value(_Single):
    """Whatever the path reaches from the thing."""

    path: Path = SELF


ITSELF = Value()


@dataclass(frozen=True, slots=True)
class Aggregate:
    """The function over all the values of `of`.

    A count is of different values, and is 0 for none. In a sum or an average, a value counts once
    for each node that holds it, however many ways lead there.
    """

    function: Function
    of: Expression = ITSELF

    @property
    def path(self) -> Path:
        return self.of.path


@dataclass(frozen=True, slots=True)
class At(_Single):
    """The expression for each node that the path reaches, as price times quantity of each line."""

    way: Path
    of: Expression

    @property
    def path(self) -> Path:
        return chain(self.way, self.of.path)


@dataclass(frozen=True, slots=True)
class Summary(_Single):
    """One figure for all of `things`, whichever thing it is asked of: their average age."""

    things: Things
    figure: Aggregate

    @property
    def path(self) -> Path:
        return SELF


@dataclass(frozen=True, slots=True)
class Arithmetic(_Single):
    operation: Operation
    left: Expression
    right: Operand

    @property
    def path(self) -> Path:
        return self.left.path


@dataclass(frozen=True, slots=True)
class DatePart(_Single):
    """The period that a date lies in. A decade is named by its first year, a century by number."""

    period: Period
    of: Expression

    @property
    def path(self) -> Path:
        return self.of.path


@dataclass(frozen=True, slots=True)
class Elapsed(_Single):
    """The whole years or the days from one date to another, or to today if there is no `end`."""

    period: Period
    start: Expression
    end: Expression | None = None
    # A thing that lacks the end is still going on, as a life is.
    ongoing: bool = False

    @property
    def path(self) -> Path:
        return self.start.path


@dataclass(frozen=True, slots=True)
class Converted(_Single):
    """A quantity in another unit. Units are concepts, such as "unit_metre"."""

    of: Expression
    stated: str
    wanted: str

    @property
    def path(self) -> Path:
        return self.of.path


Expression = Value | Aggregate | At | Summary | Arithmetic | DatePart | Elapsed | Converted
# A literal is a number, a date, a year (xsd:gYear) or a duration.
Operand = Expression | Literal
COUNT = Aggregate(Function.COUNT)


def aggregates(expression: Operand) -> bool:
    """Whether it is an aggregate, or is computed from aggregates alone."""
    match expression:
        case Arithmetic(_, left, right):
            return aggregates(left) and (isinstance(right, Literal) or aggregates(right))
        case Converted(of) | Elapsed(_, of):
            return aggregates(of)
    return isinstance(expression, Aggregate | Summary)


def is_computed(expression: Expression) -> bool:
    """Whether its values are others than those that its path reaches, or their aggregate."""
    return not isinstance(expression, Value | Aggregate)


def plain(expression: Expression) -> Expression:
    """Without its function."""
    return expression.of if isinstance(expression, Aggregate) else expression


def applying(function: Function | None, expression: Expression) -> Expression:
    """With this function in place of its own."""
    return Aggregate(function, plain(expression)) if function else plain(expression)


def by_holder(things: Things, figure: Aggregate) -> tuple[Things, Aggregate]:
    """The total of "the prices of the books" is the books' total price: equal ones all count."""
    links = [c for c in things.conditions if not is_filter(c)]
    is_total = figure.function in (Function.SUM, Function.AVERAGE) and figure.of == ITSELF
    if not is_total or things.ranking or len(links) != 1 or not isinstance(links[0], Related):
        return things, figure
    held = narrowed(inverse(links[0].relation), things.keeping(is_filter))
    return links[0].target, Aggregate(figure.function, Value(held))


def is_filter(condition: Condition) -> bool:
    """Whether it only tests a value that something else must bind."""
    match condition:
        case Compare(measure, _, other):
            return measure == ITSELF and isinstance(other, Literal | Summary)
        case AnyOf(options):
            return all(is_filter(c) for option in options for c in option.as_conditions)
    return isinstance(condition, Contains)


def binds(condition: Condition) -> bool:
    """Whether it yields things by itself, and does not only narrow them."""
    match condition:
        case AnyOf(options):
            return all(any(map(binds, option.conditions)) for option in options)
        case Among(things):
            return any(map(binds, things.conditions))
        case IsA(classes):
            return UNTYPED not in classes
    return isinstance(condition, OneOf | Related | RelatedToAll | RelatedOnlyTo)
