"""A thing over time: how its figure changed, and how long it lasted."""

from dataclasses import replace
from decimal import Decimal

from ..costs import feature
from ..meaning.nodes import (
    Arithmetic,
    Elapsed,
    Expression,
    Function,
    Operation,
    Period,
    Value,
    Where,
    applying,
)
from ..meaning.paths import Path
from ..meaning.trees import find
from .amounts import compared
from .attributes import Founds, columns_for, figure, is_quantity
from .composer import Composer
from .dates import unit_of_time
from .facts import qualified
from .links import having, link
from .phrases import Attribute, Constraint, Degree, Formula, Made, Phrase, Table, is_test
from .registry import action
from .same_node import on_one_node
from .tables import tabulate

_SPANS = ("", Period.DAY, Period.MONTH, Period.YEAR)


@action
def change_in(c: Composer, attribute: Attribute, before: Phrase, after: Phrase) -> Made:
    """The change in revenue between 2010 and 2020."""
    if attribute.noun and not attribute.function and before != after:
        yield Attribute(formula=Formula(_change, (attribute, before, after))), 0.0


def _change(c: Composer, head: Phrase, attribute: Attribute, *times: Phrase) -> Founds:
    for column, sorts, cost in columns_for(c, attribute, head)[:2]:
        if isinstance(column, Value) and is_quantity(c, sorts):
            earlier, later = (_then(c, head, column, time) for time in times)
            if earlier and later:
                yield figure(c, Arithmetic(Operation.MINUS, later, earlier), cost)


def _then(c: Composer, head: Phrase, column: Value, time: Phrase) -> Expression | None:
    """A year may have several records, such as one for each quarter, and they add up."""
    found: list[tuple[Expression, float]] = [*qualified(c, column, time)]
    for dated, cost in link(c, head.classes_only(), time):
        found.append((on_one_node(c, Table(dated, (column,))).columns[0], cost))
    dated_values = [one for one in found if one[0] != column and find(one[0], Where)]
    best = min(dated_values, key=lambda one: one[1], default=None)
    return applying(Function.SUM, best[0]) if best else None


@action
def changed_most(
    c: Composer,
    attribute: Attribute,
    degree: Degree,
    before: Phrase,
    after: Phrase,
    falling: str = "",
) -> Made:
    """Whose revenue grew the most between 2010 and 2020?"""
    if degree.kind in ("size", "count"):
        ranked = replace(degree, kind="size", more=degree.more != bool(falling))
        for change, _ in change_in(c, attribute, before, after):
            yield Constraint(change, degree=ranked), 0.0


@action
def changed_at_all(
    c: Composer, attribute: Attribute, before: Phrase, after: Phrase, operator: str
) -> Made:
    """A higher revenue in 2020 than in 2010; whose revenue fell between 2010 and 2020."""
    for change, _ in change_in(c, attribute, before, after):
        yield from (
            (Constraint(change, test), 0.0) for test, _ in compared(c, Decimal(0), operator)
        )


@action
def span(c: Composer, period: str = "") -> Made:
    """The duration of what has a start and an end, and states no duration."""
    if _bounds(c, "start") and _bounds(c, "end"):
        yield Attribute(formula=Formula(_span, (period,))), 0.0


def _bounds(c: Composer, concept: str) -> list[Path]:
    usages = (k for kind in ("nouns", "verbs") for k in c.words.of_concept(concept, kind))
    paths = (k.relation for k in usages if k.is_sure)
    return [path for path in dict.fromkeys(paths) if c.schema.range(path) & c.schema.times]


def _span(c: Composer, head: Phrase, period: str) -> Founds:
    starts, ends = (
        [path for path in _bounds(c, concept) if c.schema.follow(path, head.sorts)]
        for concept in ("start", "end")
    )
    if len(starts) == len(ends) == 1 and starts != ends:
        unit = unit_of_time(c, period, c.schema.range(starts[0]) | c.schema.range(ends[0]))
        if unit:
            elapsed = Elapsed(unit, Value(starts[0]), Value(ends[0]))
            yield figure(c, elapsed, feature("amount.span_from_dates"))


@action
def how_long(c: Composer, owner: Phrase, period: str = "") -> Made:
    for attribute, _ in () if is_test(owner) or period not in _SPANS else span(c, period):
        yield from tabulate(c, owner, (attribute,))


@action
def lasted(c: Composer, test: Phrase | None = None, period: str = "", more: str = "") -> Made:
    """Lasted more than 3 days; took the longest."""
    degree = Degree("size", more == "more") if more else None
    for attribute, _ in span(c, period) if period in _SPANS else ():
        yield from having(c, Constraint(attribute, test, degree))
