"""Tests of numbers and dates, and what they are said of."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    At,
    Compare,
    Function,
    Operand,
    Operator,
    Summary,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import Path, inverse
from .attributes import Found
from .composer import Composer
from .phrases import Attribute, Constraint, Degree, Made, Phrase
from .registry import action

_EARLY = re.compile(r"-\d|0?\d{3}(?!\d)")
# "About 100" is 90 to 110. Small numbers, such as counts, have no such range.
_ROUGHLY, _EXACT_UP_TO = Decimal("0.1"), 10
# Stands for the average of whatever the test is put to.
THE_AVERAGE = Summary(ANYTHING, Aggregate(Function.AVERAGE))


def literal(value: Decimal | int | date) -> Literal:
    """An int is a year; other numbers are Decimals."""
    if isinstance(value, date):
        return Literal(value.isoformat(), XSD + "date")
    if isinstance(value, int):
        return Literal(f"{value:04d}", XSD + "gYear")
    if value == value.to_integral_value():
        return Literal(str(int(value)), XSD + "integer")
    return Literal(format(value, "f"), XSD + "decimal")


def amount(sorts: int, *tests: tuple[str, Operand]) -> Phrase:
    return Phrase(Things(tuple(Compare(ITSELF, Operator(o), v) for o, v in tests)), sorts)


@action
def compared(c: Composer, number: Decimal, operator: str = "=") -> Made:
    yield amount(c.schema.numbers | c.schema.years, (operator, literal(number))), 0.0


@action
def roughly(c: Composer, number: Decimal) -> Made:
    margin = abs(number) * _ROUGHLY
    for test, _ in between(c, number - margin, number + margin) if number > _EXACT_UP_TO else ():
        yield replace(test, sorts=c.schema.numbers), feature("amount.roughly")


@action
def compared_to_average(c: Composer, operator: str) -> Made:
    yield amount(c.schema.numbers | c.schema.years, (operator, THE_AVERAGE)), 0.0


@action
def compared_to(c: Composer, operator: str, other: Phrase) -> Made:
    if operator in "<>" and (other.named or not other.is_bare) and not other.open:
        function = Function.MAXIMUM if operator == ">" else Function.MINIMUM
        summary = Summary(other.closed, Aggregate(function))
        yield amount(c.schema.ordered, (operator, summary)), 0.0


@action
def timed_by(c: Composer, operator: str, other: Phrase | Value) -> Made:
    """Born before Ada; hired before their manager."""
    if isinstance(other, Value):
        yield amount(c.schema.times, (operator, other)), 0.0
    elif other.links is not None:
        yield from (
            (replace(test, sorts=c.schema.times), cost)
            for test, cost in compared_to(c, operator, other)
        )


@action
def timed(c: Composer, time: int | date, operator: str = "=") -> Made:
    sorts = c.schema.dates if isinstance(time, date) else c.schema.times
    yield amount(sorts, (operator, literal(time))), 0.0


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
    if operator != "=" or first == last:
        yield from timed(c, first if operator in ("<", ">=") else last, operator)
    else:
        sorts = c.schema.dates if isinstance(first, date) else c.schema.times
        yield amount(sorts, (">=", literal(first)), ("<=", literal(last))), 0.0


@action
def lasting(c: Composer, length: Literal, operator: str = "=") -> Made:
    if c.schema.durations:
        yield amount(c.schema.durations, (operator, length)), 0.0


@action
def between(c: Composer, low: Decimal | int | date, high: Decimal | int | date) -> Made:
    if isinstance(low, Decimal) and isinstance(high, Decimal) and low > high:
        low, high = high, low
    sorts = c.schema.numbers | c.schema.years if isinstance(low, Decimal) else c.schema.times
    yield amount(sorts, (">=", literal(low)), ("<=", literal(high))), 0.0


@action
def tested(
    c: Composer, attribute: Attribute, test: Phrase, counting: str = "", negated: str = ""
) -> Made:
    yield Constraint(attribute, test=test, counting=bool(counting), negated=bool(negated)), 0.0


@action
def valued(c: Composer, attribute: Attribute, value: Phrase, negated: str = "") -> Made:
    """The genre Drama; the Drama genre. Beside a thing's name, a noun is an apposition."""
    usages = attribute.noun.usages if attribute.noun and not attribute.function else ()
    fits = any(u.relation.steps and c.schema.range(u.relation) & value.sorts for u in usages)
    if fits and value.links is None and not attribute.formula:
        yield Constraint(attribute, value=value, negated=bool(negated)), 0.0


@action
def tested_or_more(c: Composer, number: Decimal, attribute: Attribute, operator: str) -> Made:
    for test, _ in compared(c, number, operator):
        yield Constraint(attribute, test=test, counting=True), 0.0


@action
def compared_in(
    c: Composer, operator: str, attribute: Attribute, other: Phrase | Decimal | Value | str
) -> Made:
    for test, _ in test_against(c, operator, other):
        yield Constraint(attribute, test=test, counting=True), feature("amount.compared_count")


@action
def test_against(
    c: Composer, operator: str, other: Phrase | Decimal | Literal | Summary | Value | At | str
) -> Made:
    if isinstance(other, Summary | Value | At):
        return iter([(amount(c.schema.ordered, (operator, other)), 0.0)])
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
def extreme(c: Composer, degree: Degree, attribute: Attribute, counting: str = "") -> Made:
    if counting and degree.kind == "size":
        degree = replace(degree, kind="count")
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


def column_to(c: Composer, relation: Path, things: Phrase) -> Found:
    is_owned = things.is_reached_by(relation) or things.open == inverse(relation)
    target = things.things if is_owned else things.closed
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
