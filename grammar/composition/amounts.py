"""Tests of numbers and dates, and constraints that put them to an attribute."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    AnyOf,
    At,
    Compare,
    Condition,
    DatePart,
    Expression,
    Function,
    Not,
    Operand,
    Operator,
    Period,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    aggregates,
    applying,
    narrowed,
    plain,
    split,
)
from ..meaning.paths import SELF, Path, chain, inverse
from ..meaning.trees import find
from .attributes import Found, as_measure, columns_for, is_quantity
from .composer import Composer
from .phrases import Attribute, Constraint, Degree, Made, Phrase, Phrases
from .registry import action

_EARLY = re.compile(r"-\d|0?\d{3}(?!\d)")
_TIMES = (XSD + "gYear", XSD + "date", XSD + "gMonth")
# Stands for the average of whatever the test is put to.
_AVERAGE = Summary(ANYTHING, Aggregate(Function.AVERAGE))


def literal(value: Decimal | int | date) -> Literal:
    """An int is a year; other numbers are Decimals."""
    if isinstance(value, date):
        return Literal(value.isoformat(), XSD + "date")
    if isinstance(value, int):
        return Literal(f"{value:04d}", XSD + "gYear")
    if value == value.to_integral_value():
        return Literal(str(int(value)), XSD + "integer")
    return Literal(format(value, "f"), XSD + "decimal")


def _test(sorts: int, *tests: tuple[str, Operand]) -> Phrase:
    return Phrase(Things(tuple(Compare(ITSELF, Operator(o), v) for o, v in tests)), sorts)


@action
def compared(c: Composer, number: Decimal, operator: str = "=") -> Made:
    yield _test(c.schema.numbers | c.schema.years, (operator, literal(number))), 0.0


@action
def compared_to_average(c: Composer, operator: str) -> Made:
    yield _test(c.schema.numbers | c.schema.years, (operator, _AVERAGE)), 0.0


@action
def compared_to(c: Composer, operator: str, other: Phrase) -> Made:
    if operator in "<>" and (other.named or not other.is_bare) and not other.open:
        function = Function.MAXIMUM if operator == ">" else Function.MINIMUM
        summary = Summary(other.closed, Aggregate(function))
        yield _test(c.schema.ordered, (operator, summary)), 0.0


@action
def timed_by(c: Composer, operator: str, other: Phrase | Value) -> Made:
    """Born before Ada; hired before their manager."""
    if isinstance(other, Value):
        yield _test(c.schema.times, (operator, other)), 0.0
    elif other.links is not None:
        yield from (
            (replace(test, sorts=c.schema.times), cost)
            for test, cost in compared_to(c, operator, other)
        )


@action
def timed(c: Composer, time: int | date, operator: str = "=") -> Made:
    sorts = c.schema.dates if isinstance(time, date) else c.schema.times
    yield _test(sorts, (operator, literal(time))), 0.0


@action
def timed_early(c: Composer, time: int, operator: str = "=") -> Made:
    """In 120. Only a graph that has such early dates takes a small number for a year."""
    samples = c.schema.profile.samples
    values = (v for prop in c.schema.terms(c.schema.times) for v in samples.get(prop, ()))
    if any(_EARLY.match(value.value) for value in values):
        yield from timed(c, time, operator)


@action
def during(c: Composer, period: tuple[int, int] | tuple[date, date], operator: str = "=") -> Made:
    first, last = period
    if operator != "=":
        yield from timed(c, first if operator in ("<", ">=") else last, operator)
    else:
        sorts = c.schema.dates if isinstance(first, date) else c.schema.times
        yield _test(sorts, (">=", literal(first)), ("<=", literal(last))), 0.0


@action
def lasting(c: Composer, length: Literal, operator: str = "=") -> Made:
    if c.schema.durations:
        yield _test(c.schema.durations, (operator, length)), 0.0


@action
def between(c: Composer, low: Decimal | int | date, high: Decimal | int | date) -> Made:
    sorts = c.schema.numbers | c.schema.years if isinstance(low, Decimal) else c.schema.times
    yield _test(sorts, (">=", literal(low)), ("<=", literal(high))), 0.0


@action
def tested(c: Composer, attribute: Attribute, test: Phrase, counting: str = "") -> Made:
    yield Constraint(attribute, test=test, counting=bool(counting)), 0.0


@action
def tested_or_more(c: Composer, number: Decimal, attribute: Attribute, operator: str) -> Made:
    for test, _ in compared(c, number, operator):
        yield Constraint(attribute, test=test, counting=True), 0.0


@action
def compared_in(
    c: Composer, operator: str, attribute: Attribute, other: Phrase | Decimal | Value
) -> Made:
    for test, _ in test_against(c, operator, other):
        yield Constraint(attribute, test=test, counting=True), feature("amount.compared_count")


@action
def test_against(
    c: Composer, operator: str, other: Phrase | Decimal | Literal | Summary | Value | str
) -> Made:
    if isinstance(other, Summary | Value):
        return iter([(_test(c.schema.ordered, (operator, other)), 0.0)])
    if isinstance(other, Literal):
        return lasting(c, other, operator)
    if isinstance(other, Decimal):
        return compared(c, other, operator)
    return (
        compared_to_average(c, operator)
        if isinstance(other, str)
        else compared_to(c, operator, other)
    )


@action
def extreme(c: Composer, degree: Degree, attribute: Attribute) -> Made:
    if degree.kind != "frequency":
        yield Constraint(attribute, degree=degree), 0.0


@action
def extreme_of(c: Composer, function: str, attribute: Attribute) -> Made:
    if function in (Function.MAXIMUM, Function.MINIMUM):
        yield Constraint(attribute, degree=Degree("size", function == Function.MAXIMUM)), 0.0


@action
def absent(c: Composer, attribute: Attribute) -> Made:
    if attribute.function is None and not attribute.formula:
        yield Constraint(attribute), 0.0


def constrain(c: Composer, head: Phrase, constraint: Constraint) -> Phrases:
    for found in columns_for(c, constraint.attribute, head):
        yield from constrain_column(c, head, constraint, found)


def constrain_column(c: Composer, head: Phrase, constraint: Constraint, found: Found) -> Phrases:
    column = found.column
    if column.path == SELF:
        return
    sorts = c.schema.domain(column.path)
    if constraint.degree is not None:
        for condition, cost in _extremes(c, head, constraint.degree, found):
            if not head.ranking:
                yield c.add(head, condition, sorts=sorts), cost
    elif constraint.test is not None:
        if measure := _tested_measure(c, head, constraint, constraint.test, found):
            for conditions in put_test(c, constraint.test, measure.column, head):
                yield c.add(head, *conditions, sorts=sorts), measure.cost
    elif isinstance(column, Value):
        yield c.add(head, Not(Things((reaching(column),)))), found.cost


def reaching(column: Expression, end: Things = ANYTHING) -> Related:
    """The condition that the column reaches something among `end`."""
    relation, target, onward = split(column.path)
    if onward == SELF:
        return Related(relation, target.plus(*end.conditions))
    return Related(relation, target.plus(Related(onward, end)))


def _counting(found: Found) -> Found:
    return found._replace(column=applying(Function.COUNT, found.column))


def _can_count(c: Composer, found: Found) -> bool:
    return not c.world.paths.is_single_valued(found.column.path)


def _tested_measure(
    c: Composer, head: Phrase, constraint: Constraint, test: Phrase, found: Found
) -> Found | None:
    year_like = any(len(value.value) == 4 for value in find(test.things, Literal))
    if not isinstance(found.column, Value):
        # In "the highest price in 2020", the price is not 2020.
        is_dated = year_like and all(k.operator == "=" for k in find(test.things, Compare))
        return found._replace(cost=found.cost + feature("amount.year_as_count", is_dated))
    numeric = is_quantity(c, found.sorts) or not constraint.counting
    if numeric and (measure := as_measure(c, found, head)) and measure.sorts & test.sorts:
        return measure
    if not constraint.counting or not test.sorts & c.schema.numbers or not _can_count(c, found):
        return None
    return _counting(found)._replace(cost=found.cost + feature("amount.year_as_count", year_like))


def _extremes(
    c: Composer, head: Phrase, degree: Degree, found: Found
) -> Iterator[tuple[Ranking, float]]:
    def best(measure: Found, more: bool = degree.more) -> tuple[Ranking, float]:
        return Ranking(measure.column, more, degree.count, degree.skip), measure.cost

    if not isinstance(found.column, Value):
        kinds = (
            ("size", "count", "time") if isinstance(found.column, DatePart) else ("size", "count")
        )
        is_nested = (
            found.column.function
            and found.column.function == "avg"
            and aggregates(plain(found.column))
        )
        if degree.kind in kinds and found.column.function not in ("min", "max") and not is_nested:
            yield best(found)
        return
    measure = as_measure(c, found, head)
    if degree.kind == "count":
        if measure and is_quantity(c, measure.sorts):
            several = _can_count(c, measure)
            yield best(
                measure._replace(column=applying(Function.SUM, measure.column))
                if several
                else measure
            )
        elif _can_count(c, found):
            yield best(_counting(found))
    elif measure and degree.scale:
        for usage in degree.scale.usages:
            if usage.relation.last_steps & measure.column.path.last_steps:
                yield best(measure, degree.more == usage.entry.sense.covariant)
    elif measure and (degree.kind == "size" or measure.sorts & c.schema.times):
        yield best(measure)


def put_test(
    c: Composer, test: Phrase, measure: Expression, head: Phrase
) -> Iterator[tuple[Condition, ...]]:
    """The conditions under which the head's measure passes the test."""
    is_value = isinstance(measure, Value)
    if test.parts and is_value and _many(c, measure):
        each = [next(put_test(c, part, measure, head), ()) for part in test.parts]
        if all(each):
            yield tuple(condition for conditions in each for condition in conditions)
        return
    if is_value and not c.schema.range(measure.path) & test.sorts:
        return
    is_time = isinstance(plain(measure), DatePart) or (
        measure.function is not Function.COUNT
        and isinstance(plain(measure), Value)
        and c.schema.range(measure.path) & c.schema.times
    )
    if not is_time and any(value.datatype in _TIMES for value in find(test.things, Literal)):
        return
    match test.things.only:
        case Compare(_, operator, Value(relative)):
            if other := _of_relative(c, head, measure, relative):
                yield (Compare(measure, operator, other),)
            return
        case Compare(_, operator, Literal(text, datatype)) if datatype == XSD + "gMonth":
            month = DatePart(Period.MONTH_OF_YEAR, measure)
            yield from [(Compare(month, operator, literal(Decimal(text[2:]))),)] if is_value else ()
            return
    resolved = _resolve(c, test.things, measure, head)
    if resolved is None:
        return
    if not is_value:
        yield _measuring(resolved, measure).conditions
    else:
        yield (reaching(measure, resolved),)


def _of_relative(
    c: Composer, head: Phrase, measure: Expression, relative: Path
) -> Expression | None:
    """What "their manager" or "their due date" stands for beside the head's measure."""
    reached, kind = c.reach(relative, head.sorts), c.schema.range(measure.path)
    if not c.fits(head, relative) or relative == measure.path:
        return None
    if not reached & c.schema.nodes:
        is_alike = bool(reached & c.schema.times) == bool(kind & c.schema.times)
        return Value(relative) if is_alike else None
    if not c.schema.follow(measure.path, reached):
        return None
    return (
        Value(chain(relative, measure.path))
        if isinstance(measure, Value)
        else At(relative, measure)
    )


def _many(c: Composer, measure: Expression) -> bool:
    return not c.world.paths.is_single_valued(measure.path)


def _measuring(test: Things, measure: Expression) -> Things:
    conditions: list[Condition] = []
    for condition in test.conditions:
        if isinstance(condition, AnyOf):
            conditions.append(AnyOf(tuple(_measuring(o, measure) for o in condition.options)))
        elif isinstance(condition, Compare):
            conditions.append(replace(condition, measure=measure))
    return Things(tuple(conditions))


def _resolve(c: Composer, test: Things, measure: Expression, head: Phrase) -> Things | None:
    """Says of what "the average" or "Peru" in "more than Peru" is the measure."""
    match test.conditions:
        case (Compare(_, operator, Summary(things, figure) as summary),):
            if figure.function is Function.COUNT:
                return test if measure.function is Function.COUNT else None
            if figure.path != SELF:
                # "Older than that" compares only with a figure of the same measure.
                return test if figure.path.last_steps & measure.path.last_steps else None
            other = c.world.phrase(things)
            if summary == _AVERAGE:
                things = head.classes_only().closed
            elif not other.sorts & c.schema.nodes:
                return test if other.sorts & c.schema.ordered else None
            elif not c.fits(other, measure.path):
                return None
            if measure.function and not (other.named and summary != _AVERAGE):
                return None
            value = Summary(things, Aggregate(measure.function or figure.function, plain(measure)))
            return Things((Compare(ITSELF, operator, value),))
    return None if find(test, Summary) else test


def column_to(c: Composer, relation: Path, things: Phrase) -> Found:
    target = things.things if things.open in (relation, inverse(relation)) else things.closed
    return Found(Value(narrowed(relation, target)), things.sorts, 0.0)


@action
def tested_inside(
    c: Composer, operator: str, attribute: Attribute, number: Decimal | None = None
) -> Made:
    """Above age 20; below the average price."""
    for test, _ in (
        compared(c, number, operator) if number is not None else compared_to_average(c, operator)
    ):
        yield Constraint(attribute, test=test), 0.0
