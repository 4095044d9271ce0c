"""Putting a test or a superlative to an attribute of a thing."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    AnyOf,
    Arithmetic,
    At,
    Compare,
    Condition,
    DatePart,
    Expression,
    Function,
    Not,
    Operation,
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
from ..meaning.trees import find, rewrite
from .amounts import THE_AVERAGE, amount, literal
from .attributes import Found, as_measure, columns_for, is_quantity
from .composer import Composer
from .phrases import Constraint, Degree, Phrase, Phrases

_TIMES = (XSD + "gYear", XSD + "date", XSD + "gMonth")


def constrain(c: Composer, head: Phrase, constraint: Constraint) -> Phrases:
    for found in columns_for(c, constraint.attribute, head):
        yield from constrain_column(c, head, constraint, found)


def constrain_column(c: Composer, head: Phrase, constraint: Constraint, found: Found) -> Phrases:
    column = found.column
    if column.path == SELF:
        return
    sorts = c.schema.domain(column.path)

    def said(*conditions: Condition) -> Phrase:
        if constraint.negated:
            conditions = (Not(Things(conditions)),)
        return c.add(head, *conditions, sorts=sorts)

    if constraint.degree is not None:
        for condition, cost in _extremes(c, head, constraint.degree, found):
            if not head.ranking:
                yield c.add(head, condition, sorts=sorts), cost
    elif constraint.test is not None:
        if measure := _tested_measure(c, head, constraint, constraint.test, found):
            for conditions in put_test(c, constraint.test, measure.column, head):
                yield said(*conditions), measure.cost
    elif constraint.value is not None:
        if isinstance(column, Value) and c.fits(constraint.value, inverse(column.path)):
            yield said(reaching(column, constraint.value.things)), found.cost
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
        # A budget "of 2017" is that year's, if its figures have years.
        measures, ends = c.schema.profile.measures, measure.column.path.last_steps
        dimensions = [prop for step in ends for prop in measures.get(step.property, ())]
        is_dated = year_like and all(k.operator == "=" for k in find(test.things, Compare))
        has_times = any(c.schema.values_of(prop) & c.schema.times for prop in dimensions)
        return None if is_dated and has_times else measure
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
        case Compare(_, operator, Arithmetic(Operation.TIMES, base, Literal() as factor)):
            unscaled = amount(test.sorts, (">" if ">" in operator else "<", base))
            for conditions in () if is_time else put_test(c, unscaled, measure, head):
                yield rewrite(conditions, partial(_scaled, operator, factor))
            return
        case Compare(_, operator, At(group, Aggregate(function, Value(said)))):
            if among := _among_peers(c, head, measure, group, said):
                yield (Compare(measure, operator, At(group, Aggregate(function, among))),)
            return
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


def _scaled(operator: Operator, factor: Literal, node: object) -> Compare | None:
    if isinstance(node, Compare) and isinstance(node.value, Value | Summary | At):
        return Compare(node.measure, operator, Arithmetic(Operation.TIMES, node.value, factor))
    return None


def _among_peers(
    c: Composer, head: Phrase, measure: Expression, group: Path, said: Path
) -> Value | None:
    """From a thing's group, the measure of all its members of the head's kind."""
    is_meant = said == SELF or said.last_steps & measure.path.last_steps
    if not (isinstance(measure, Value) and is_meant and c.fits(head, group)):
        return None
    if c.world.paths.is_single_valued(inverse(group)) or group == measure.path:
        return None
    return Value(chain(narrowed(inverse(group), head.classes_only().things), measure.path))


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
            if summary == THE_AVERAGE:
                things = head.classes_only().closed
            elif not other.sorts & c.schema.nodes:
                return test if other.sorts & c.schema.ordered else None
            elif not c.fits(other, measure.path):
                return None
            if measure.function and not (other.named and summary != THE_AVERAGE):
                return None
            value = Summary(things, Aggregate(measure.function or figure.function, plain(measure)))
            return Things((Compare(ITSELF, operator, value),))
    return None if find(test, Summary) else test
