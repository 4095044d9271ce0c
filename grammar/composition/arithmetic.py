"""Attributes that are computed from others, and two attributes of one thing compared."""

from decimal import Decimal

from ..costs import feature
from ..language.vocabulary import derivations
from ..meaning.nodes import (
    ITSELF,
    Arithmetic,
    Compare,
    Expression,
    Function,
    Operation,
    Operator,
    Value,
    aggregates,
    applying,
)
from ..meaning.paths import Path, chain
from .amounts import literal
from .attributes import (
    Found,
    Founds,
    as_measure,
    bridged_relations,
    columns_for,
    figure,
    is_quantity,
    totalled,
)
from .composer import Composer
from .degrees import scales
from .phrases import Attribute, Formula, Lexeme, Made, Modifier, Phrase, Phrases
from .registry import action

_OPPOSITE = {">": "<", "<": ">"}


def amounts_of(c: Composer, attribute: Attribute, head: Phrase, *, counts: bool = False) -> Founds:
    """The attribute as a quantity of the head. With `counts`, things stand for their number."""
    for found in columns_for(c, attribute, head)[:3]:
        measure = as_measure(c, found, head)
        if not isinstance(found.column, Value):
            yield found
        elif measure and (is_quantity(c, measure.sorts) or measure.sorts & c.schema.durations):
            yield measure
        elif counts and not c.world.paths.is_single_valued(found.column.path):
            counted = applying(Function.COUNT, found.column)
            yield figure(c, counted, found.cost + feature("amount.counted_column"))


@action
def combined(c: Composer, left: Attribute, operation: str, right: Attribute | Decimal) -> Made:
    """Price minus cost; the ratio of width to height."""
    # "The highest price plus tax" is the highest of the sums.
    functions = {side.function for side in (left, right) if isinstance(side, Attribute)}
    if left != right and (None not in functions or functions <= {None, Function.COUNT}):
        yield Attribute(formula=Formula(_combine, (left, Operation(operation), right))), 0.0


def _combine(
    c: Composer, head: Phrase, left: Attribute, operation: Operation, right: Attribute | Decimal
) -> Founds:
    for first in amounts_of(c, left, head, counts=True):
        if isinstance(right, Decimal):
            yield figure(c, Arithmetic(operation, first.column, literal(right)), first.cost)
            continue
        for second in amounts_of(c, right, head, counts=True):
            if first.column != second.column:
                made = Arithmetic(operation, first.column, second.column)
                yield figure(c, made, first.cost + second.cost)


@action
def rate(c: Composer, amount: Attribute, unit: Attribute) -> Made:
    """Price per page; budget per employee. A figure "per" a kind of thing groups instead."""
    if not (amount.function or unit.function or amount.things or amount.formula or unit.formula):
        yield Attribute(formula=Formula(_rate, (amount, unit))), 0.0


def _rate(c: Composer, head: Phrase, amount: Attribute, unit: Attribute) -> Founds:
    for found in _combine(c, head, amount, Operation.RATIO, unit):
        assert isinstance(found.column, Arithmetic)
        dividend = found.column.left
        if isinstance(dividend, Value) and not dividend.path.first.inverse:
            yield found


@action
def rate_per_unit(c: Composer, amount: Attribute, unit: str) -> Made:
    """Population per square kilometre, where the graph has a quantity in that very unit."""
    if not (amount.function or amount.formula):
        yield Attribute(formula=Formula(_rate_per_unit, (amount, unit))), 0.0


def _rate_per_unit(c: Composer, head: Phrase, amount: Attribute, unit: str) -> Founds:
    stated = (Path.along(prop) for prop, own in c.world.kinds.units.items() if own == unit)
    divisors = [Value(path) for path in stated if c.schema.follow(path, head.sorts)]
    for found in amounts_of(c, amount, head, counts=True) if len(divisors) == 1 else ():
        if found.column != divisors[0]:
            yield figure(c, Arithmetic(Operation.RATIO, found.column, divisors[0]), found.cost)


@action
def derived(c: Composer, concept: str) -> Made:
    """A density or a volume that the graph lacks, but that follows from what it has."""
    yield Attribute(formula=Formula(derive, (concept,))), 0.0


def derive(c: Composer, head: Phrase, concept: str) -> Founds:
    for operation, factors in derivations()[concept]:
        values = [_quantity(c, head, factor) for factor in factors]
        if all(values) and len({*values}) == len(values):
            made, *rest = filter(None, values)
            for value in rest:
                made = Arithmetic(Operation(operation), made, value)
            yield figure(c, made, feature("guess.derived"))
            return


def _quantity(c: Composer, head: Phrase, concept: str) -> Expression | None:
    if path := c.words.quantity(concept, c.schema, head.sorts):
        return Value(path)
    of_parts = c.words.quantity(concept, c.schema, c.schema.nodes)
    for relation, _ in bridged_relations(c, head, of_parts) if of_parts else ():
        if aggregates(total := totalled(c, head, relation)):
            return total
    made = derive(c, head, concept) if concept in derivations() else ()
    return next((found.column for found in made), None)


@action
def outweighing(
    c: Composer, left: Attribute, operator: str, right: Attribute, counting: str = ""
) -> Made:
    """With a higher price than cost; with more brothers than sisters."""
    if left != right and right.function in (None, Function.COUNT) and not right.owner:
        yield Modifier(_outweigh, (left, Operator(operator), right, bool(counting))), 0.0


def _outweigh(
    c: Composer, head: Phrase, left: Attribute, operator: Operator, right: Attribute, counts: bool
) -> Phrases:
    def sides(attribute: Attribute) -> list[tuple[Found, bool]]:
        times = [f for f in columns_for(c, attribute, head) if f.sorts & c.schema.times]
        amounts = amounts_of(c, attribute, head, counts=counts)
        return [*((found, False) for found in amounts), *((found, True) for found in times[:2])]

    others = sides(right)
    for first, is_time in sides(left):
        for second in (found for found, kind in others if kind == is_time):
            counted = {side.column.function is Function.COUNT for side in (first, second)}
            # Nobody means that an area is greater than a number of countries.
            is_odd = counts and len(counted) > 1
            if first.column != second.column and not is_odd:
                test = Compare(first.column, operator, second.column)
                sorts = c.schema.domain(first.column.path)
                yield c.add(head, test, sorts=sorts), first.cost + second.cost


@action
def more_than_it_is(c: Composer, scale: Lexeme, other: Lexeme, operator: str = ">") -> Made:
    """Wider than it is tall."""
    yield Modifier(_exceed, (scale, other, operator)), 0.0


def _exceed(c: Composer, head: Phrase, scale: Lexeme, other: Lexeme, operator: str) -> Phrases:
    for first, covariant, cost in scales(c, scale, head):
        for second, is_alike, more in scales(c, other, head):
            if (
                first != second
                and is_alike
                and is_quantity(c, c.schema.range(first) | c.schema.range(second))
            ):
                sign = Operator(operator if covariant else _OPPOSITE[operator])
                test = Compare(Value(first), sign, Value(second))
                yield c.add(head, test, sorts=c.schema.domain(first)), cost + more


@action
def own_relative(c: Composer, noun: Lexeme, of: Value = ITSELF) -> Made:
    """Their manager, or their due date, as what a thing is compared with."""
    for usage in noun.usages[:4]:
        path = chain(of.path, usage.relation)
        if usage.relation.steps and c.schema.range(path) & ~c.schema.texts:
            yield Value(path), usage.cost
