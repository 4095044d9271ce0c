"""Parts of dates, ages, and the time between two dates."""

from collections.abc import Iterator

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Compare,
    DatePart,
    Elapsed,
    Expression,
    Function,
    Operator,
    Period,
    Ranking,
    Things,
    Value,
)
from ..meaning.paths import Path
from ..schema.sorts import Sorts
from .attributes import Found, Founds, age_of, columns_for, figure
from .composer import Composer
from .degrees import scales
from .grouping import grouped_by
from .links import time_relations
from .phrases import Attribute, Degree, Formula, Lexeme, Made, Phrase, Table, is_test
from .registry import action
from .tables import tabulate
from .verb_senses import senses

_BY_YEAR = (Period.YEAR, Period.DECADE, Period.CENTURY)


def dates_of(
    c: Composer, head: Phrase, said: Attribute | Lexeme | None = None
) -> Iterator[tuple[Path, float]]:
    """The dates or years that a noun or a verb means; with neither, the head's own."""
    when = Phrase(ANYTHING, c.schema.times, wildcard="when")
    if isinstance(said, Attribute):
        found = columns_for(c, said, head)
        yield from (
            (k.path, cost)
            for k, sorts, cost in found
            if isinstance(k, Value) and sorts & when.sorts
        )
    elif said and not said.vague:
        yield from ((relation, cost) for relation, cost, _ in senses(c, said, head, when, ""))
    else:
        yield from time_relations(c, head, when)[:3]


def periods_of(
    c: Composer, head: Phrase, period: Period, said: Attribute | Lexeme | None
) -> Founds:
    for path, cost in dates_of(c, head, said):
        sorts = c.schema.range(path)
        if period is Period.YEAR and not sorts & c.schema.dates:
            yield Found(Value(path), sorts, cost)
        elif period in _BY_YEAR or sorts & c.schema.dates:
            yield Found(DatePart(period, Value(path)), c.schema.years, cost)


@action
def date_part(c: Composer, period: str, date: Attribute | Lexeme | None = None) -> Made:
    """The decade; the year of the release date; the month in which it was sold."""
    if c.schema.times and not (isinstance(date, Attribute) and (date.function or date.formula)):
        yield Attribute(formula=Formula(periods_of, (Period(period), date))), 0.0


@action
def per_period(
    c: Composer, table: Table, verb: Lexeme, period: str, key: Attribute | None = None
) -> Made:
    """How many were founded each year? And so for each year and country."""
    others = (
        [((k.column,), k.cost) for k in columns_for(c, key, table.head)[:1]] if key else [((), 0.0)]
    )
    for found in () if table.grouped else periods_of(c, table.head, Period(period), verb):
        for other, cost in others:
            made = grouped_by(c, table, (found.column, *other))
            yield from ((one, found.cost + cost) for one in made)


@action
def busiest(
    c: Composer,
    period: str,
    degree: Degree,
    things: Phrase | Attribute,
    verb: Lexeme | Attribute | None = None,
) -> Made:
    """In which year were the most ships built? Which month had the highest total price?"""
    if degree.kind not in ("count", "size"):
        return
    for head, measure, cost in _figures(c, things):
        for key, _, more in periods_of(c, head, Period(period), verb):
            ranking = Ranking(measure, degree.more, degree.count, degree.skip)
            yield Table(head, (), True, keys=(key,), ranking=ranking), cost + more


def _figures(c: Composer, things: Phrase | Attribute) -> Iterator[tuple[Phrase, Expression, float]]:
    if isinstance(things, Phrase):
        if (
            not (things.named or things.ranking or is_test(things))
            and things.sorts & c.schema.nodes
        ):
            yield things, COUNT, 0.0
        return
    if things.things and things.function is Function.COUNT:
        yield things.things, COUNT, 0.0
    for usage in things.noun.usages[:3] if things.noun and things.function else ():
        owner = things.owner or c.bound(Phrase(ANYTHING, c.schema.domain(usage.relation)))
        for table, cost in tabulate(c, owner, (things,)) if owner else ():
            yield table.head, table.columns[-1], cost


@action
def in_month(c: Composer, month: str) -> Made:
    """In March, of any year."""
    if c.schema.dates:
        test = Compare(ITSELF, Operator.EQUAL, Literal(f"--{int(month):02d}", XSD + "gMonth"))
        yield Phrase(Things((test,)), c.schema.dates), 0.0


@action
def age(c: Composer, at: Attribute | Lexeme | None = None) -> Made:
    """An age that follows from a date of birth or of founding: today's, or that at another date."""
    yield Attribute(formula=Formula(ages, (at,))), 0.0


def ages(c: Composer, head: Phrase, at: Attribute | Lexeme | None) -> Founds:
    old = Lexeme("", c.words.of_concept("age", "more"))
    births = {usage.relation for usage in c.words.of_concept("birth", "verbs")}
    for start, covariant, cost in scales(c, old, head):
        if covariant or not c.schema.range(start) & c.schema.times:
            continue
        if start.length > 1 and head.sorts & c.world.kinds.persons and start not in births:
            # Nobody is as old as their membership.
            continue
        cost += feature("amount.age_from_date")
        if at is None:
            yield figure(c, age_of(c, head, start), cost)
        for end, more in dates_of(c, head, at) if at else ():
            if end != start:
                yield figure(c, Elapsed(Period.YEAR, Value(start), Value(end)), cost + more)


@action
def how_old(
    c: Composer, owner: Phrase, scale: Lexeme | None = None, verb: Lexeme | None = None
) -> Made:
    old = {usage.entry for usage in c.words.of_concept("age", "more")}
    if not (scale and old.isdisjoint(usage.entry for usage in scale.usages)) and not is_test(owner):
        for attribute, _ in age(c, verb):
            yield from tabulate(c, owner, (attribute,))


@action
def elapsed(
    c: Composer, start: Attribute | Lexeme, end: Attribute | Lexeme | None = None, period: str = ""
) -> Made:
    """The days between the order date and the delivery date; the years since it was founded."""
    if start != end and period in ("", Period.DAY, Period.MONTH, Period.YEAR):
        yield Attribute(formula=Formula(_elapse, (start, end, period))), 0.0


def _elapse(
    c: Composer,
    head: Phrase,
    start: Attribute | Lexeme,
    end: Attribute | Lexeme | None,
    period: str,
) -> Founds:
    ends = [(Value(path), cost) for path, cost in dates_of(c, head, end)] if end else [(None, 0.0)]
    for first, cost in dates_of(c, head, start):
        for last, more in ends:
            sorts = c.schema.range(first) | (c.schema.range(last.path) if last else 0)
            if last != Value(first) and (unit := unit_of_time(c, period, sorts)):
                yield figure(c, Elapsed(unit, Value(first), last), cost + more)


def unit_of_time(c: Composer, period: str, sorts: Sorts) -> Period | None:
    """Days, unless another is asked for or only years are known."""
    if sorts & c.schema.years:
        return Period.YEAR if period in ("", Period.YEAR) else None
    return Period(period or Period.DAY)
