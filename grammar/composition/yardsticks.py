"""What a thing's figure is held against: its group's average, a multiple, or the whole."""

from dataclasses import replace
from decimal import Decimal

from ..meaning.nodes import (
    COUNT,
    ITSELF,
    Aggregate,
    Arithmetic,
    At,
    Compare,
    Expression,
    Function,
    Operation,
    Operator,
    Summary,
    Things,
    Value,
    applying,
    is_computed,
    narrowed,
)
from ..meaning.paths import SELF
from .amounts import literal, test_against
from .attributes import Founds, columns_for, figure, is_quantity
from .composer import Composer
from .constraints import put_test
from .contrasts import share
from .degrees import scales
from .grouping import grouped, tally
from .phrases import (
    Attribute,
    Constraint,
    Formula,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Phrases,
    is_test,
)
from .registry import action
from .tables import tabulate

Other = Phrase | Value | Summary
_PERCENT = Decimal(100)


@action
def peers(
    c: Composer, group: Lexeme, function: str = Function.AVERAGE, noun: Lexeme | None = None
) -> Made:
    """The average salary in their department. With no noun, of whatever is compared with it."""
    measures = [(k.relation, k.cost) for k in noun.usages[:3]] if noun else [(SELF, 0.0)]
    for way in (usage for usage in group.usages[:3] if usage.relation.steps):
        for path, cost in measures if function != Function.SUM else ():
            yield At(way.relation, Aggregate(Function(function), Value(path))), way.cost + cost


@action
def compared_to_peers(c: Composer, operator: str, other: At) -> Made:
    yield from test_against(c, operator, other)


@action
def factor(c: Composer, times: str | Decimal) -> Made:
    if Decimal(times) > 0:
        yield Decimal(times), 0.0


@action
def multiple(
    c: Composer, factor: Decimal, other: Other, operator: str = "", operation: str = Operation.TIMES
) -> Made:
    """More than twice their tax. With no operator, twice is at least twice, and half at most."""
    if operation != Operation.TIMES or factor <= 0:
        return
    sign = Operator(operator or (">=" if factor >= 1 else "<="))
    for test, cost in test_against(c, ">" if ">" in sign else "<", other):
        if isinstance(plain := test.things.only, Compare) and isinstance(
            plain.value, Value | Summary
        ):
            scaled = Arithmetic(Operation.TIMES, plain.value, literal(factor))
            yield replace(test, things=Things((Compare(ITSELF, sign, scaled),))), cost


@action
def multiple_in(
    c: Composer, factor: Decimal, attribute: Attribute, other: Phrase, operator: str = ""
) -> Made:
    """Twice the population of A; twice as many books as A."""
    for test, cost in multiple(c, factor, other, operator):
        yield Constraint(attribute, test=test, counting=True), cost


@action
def percent_apart(
    c: Composer, number: Decimal, direction: str, other: Other, operator: str = ">="
) -> Made:
    """More than 10% less than A is below 0.9 times A."""
    if operator in (">", ">=") and (direction == ">" or number < _PERCENT):
        change = number / _PERCENT if direction == ">" else -number / _PERCENT
        yield from multiple(c, 1 + change, other, operator.replace(">", direction))


@action
def times_as(c: Composer, factor: Decimal, scale: Lexeme, other: Other, operator: str = "") -> Made:
    """At least twice as heavy as A."""
    for test, cost in multiple(c, factor, other, operator):
        yield Modifier(_measure_up, (scale, test)), cost


@action
def percent_more(
    c: Composer,
    number: Decimal,
    scale: Lexeme,
    other: Other,
    direction: str = ">",
    operator: str = ">=",
) -> Made:
    """More than 10% cheaper than A."""
    yield Modifier(_exceed_by, (number, scale, other, direction, operator)), 0.0


def _measure_up(c: Composer, head: Phrase, scale: Lexeme, test: Phrase) -> Phrases:
    for path, covariant, cost in scales(c, scale, head):
        if covariant and is_quantity(c, c.schema.range(path)):
            for conditions in put_test(c, test, Value(path), head):
                yield c.add(head, *conditions, sorts=c.schema.domain(path)), cost


def _exceed_by(
    c: Composer,
    head: Phrase,
    number: Decimal,
    scale: Lexeme,
    other: Other,
    direction: str,
    operator: str,
) -> Phrases:
    for path, covariant, cost in scales(c, scale, head):
        way = ">" if covariant == (direction == ">") else "<"
        tests = percent_apart(c, number, way, other, operator)
        for test, _ in tests if is_quantity(c, c.schema.range(path)) else ():
            for conditions in put_test(c, test, Value(path), head):
                yield c.add(head, *conditions, sorts=c.schema.domain(path)), cost


@action
def share_of_all(c: Composer, whole: Attribute) -> Made:
    """A share of the total budget, or of all the employees."""
    is_class = whole.things and whole.things.is_bare and not whole.function
    if is_class or (whole.noun and whole.function is Function.SUM):
        yield Attribute(formula=Formula(_share_of_all, (whole,))), 0.0


def _share_of_all(c: Composer, head: Phrase, whole: Attribute) -> Founds:
    kind = c.bound(head.classes_only() if head.classes else Phrase(Things(), head.sorts))
    for column, sorts, cost in columns_for(c, replace(whole, function=None), head)[:2]:
        if is_computed(column) or not isinstance(column, Value) or not column.path.steps:
            continue
        is_single = c.world.paths.is_single_valued(column.path)
        part: Expression
        if whole.things and not is_single:
            part = applying(Function.COUNT, column)
            total = Summary(whole.things.closed, Aggregate(Function.COUNT))
        elif whole.noun and kind and is_quantity(c, sorts):
            part = column if is_single else applying(Function.SUM, column)
            total = Summary(kind.closed, Aggregate(Function.SUM, column))
        else:
            continue
        yield figure(c, Arithmetic(Operation.PERCENT, part, total), cost)


@action
def share_held(c: Composer, whole: Attribute, owner: Phrase) -> Made:
    """What percentage of the employees does each department have?"""
    if (owner.each or owner.named) and not is_test(owner):
        for attribute, _ in share_of_all(c, whole):
            yield from tabulate(c, owner, (attribute,))


@action
def share_by(c: Composer, whole: Phrase, key: Attribute) -> Made:
    """The percentage of the books per genre."""
    total = Summary(whole.closed, COUNT)
    is_plain = not (whole.open or whole.each) and (key.things is None or key.things.is_bare)
    for table, cost in tally(c, key, whole) if is_plain else ():
        if not table.keys and len(table.columns) == 2:
            group, count = table.columns
            yield replace(table, columns=(group, Arithmetic(Operation.PERCENT, count, total))), cost


@action
def share_in_each(c: Composer, whole: Phrase, key: Attribute, modifier: Modifier) -> Made:
    """What percentage of each publisher's books are thrillers?"""
    for table, cost in share(c, whole, modifier):
        yield from ((made, cost + more) for made, more in grouped(c, table, key))


@action
def share_of_own(c: Composer, part: Phrase) -> Made:
    """A publisher's percentage of thrillers, among its own books."""
    if part.classes and not (part.is_bare or part.named or part.ranking or part.each or part.open):
        yield Attribute(formula=Formula(_share_of_own, (part,))), 0.0


def _share_of_own(c: Composer, head: Phrase, part: Phrase) -> Founds:
    kind = part.classes_only()
    for route, cost in c.routes(head, kind)[:2] if not head.sorts & part.sorts else ():
        if not c.world.paths.is_single_valued(route):
            some, whole = (
                Aggregate(Function.COUNT, Value(narrowed(route, k.closed))) for k in (part, kind)
            )
            yield figure(c, Arithmetic(Operation.PERCENT, some, whole), cost)
