"""A figure along its dimensions: by year, where it was highest, and one case against another."""

from collections.abc import Iterator
from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import (
    Aggregate,
    Arithmetic,
    Compare,
    Expression,
    Function,
    Operation,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
)
from ..meaning.paths import Path, inverse
from .attributes import columns_for, is_quantity, is_single
from .composer import Composer
from .dates import dates_of
from .facts import cases_of, is_spread, open_dimensions, source_of
from .links import link
from .nominals import noun_of
from .phrases import Attribute, Constraint, Degree, Lexeme, Made, Modifier, Phrase, Table
from .registry import action
from .tables import listing
from .verbs import act, in_turn


def _source(c: Composer, figure: Phrase, *cases: Phrase | None) -> tuple[str, Phrase] | None:
    """The figure's measure and observations, narrowed to the cases or with them as replacements."""
    if not (source := source_of(c, figure)):
        return None
    measure, observations = source
    for case in filter(None, cases):
        if (condition := next(cases_of(c, measure, case), (None,))[0]) is None:
            return None
        others = observations.things.keeping(
            lambda k, new=condition: not (isinstance(k, Related) and k.relation == new.relation)  # type: ignore[misc]
        )
        observations = replace(observations, things=others.plus(condition))
    return measure, observations


def _keys(c: Composer, key: Attribute | None, owner: Phrase) -> Iterator[tuple[Expression, float]]:
    """With no key, the times."""
    if key is None:
        yield from ((Value(way), cost) for way, cost in [*dates_of(c, owner)][:2])
    elif not key.function:
        found = columns_for(c, key, owner)
        yield from ((k.column, k.cost) for k in found if k.column.path.steps)


def _dimensions(
    c: Composer, key: Attribute | None, measure: str, observations: Phrase
) -> Iterator[tuple[Expression, float]]:
    own = c.schema.profile.measures[measure]
    return (it for it in _keys(c, key, observations) if it[0].path.first.property in own)


@action
def series(
    c: Composer, figure: Phrase, key: Attribute, shared: Phrase | None = None, function: str = ""
) -> Made:
    """The population of Peru by year; the total budget by purpose in 2020."""
    if not (source := _source(c, figure, shared)):
        return
    measure, observations = source
    value = Value(Path.along(measure))
    for column, cost in _dimensions(c, key, measure, observations):
        cost += feature("fact.series")
        is_coarse = column.path.length > 1 and measure in c.schema.profile.additive
        if function or is_coarse or is_spread(c, measure, (observations.things, column)):
            total = Aggregate(Function(function or Function.SUM), value)
            yield Table(observations, (total,), keys=(column,)), cost
        else:
            yield Table(observations, (column, value)), cost


@action
def peak(
    c: Composer,
    table: Table,
    degree: Degree | None = None,
    key: Attribute | None = None,
    word: str = "when",
) -> Made:
    """In which year was the revenue of A highest? With no key, when."""
    [column, *others], degree = table.columns, degree or Degree("size", True)
    if others or not isinstance(column, Value) or table.head.ranking or word != "when":
        return
    path, owner = column.path, table.head
    if path.is_choice or not path.steps or not is_quantity(c, c.schema.range(path)):
        return
    if path.length > 1:
        back = Related(inverse(path.start(-1)), owner.closed)
        owner, path = Phrase(Things((back,)), c.reach(path.start(-1), owner.sorts)), path.after(-1)
    elif is_single(c, owner.closed):
        return
    measure, value = path.last.property, Value(path)
    dimensions = c.schema.profile.measures.get(measure, ())
    for case, cost in _keys(c, key, owner) if degree.kind in ("size", "count") else ():
        is_dimension = case.path.first.property in dimensions
        cost += feature("fact.peak", is_dimension)
        if is_dimension and is_spread(c, measure, (owner.things, case)):
            total = Aggregate(Function.SUM, value)
            best = Ranking(total, degree.more, degree.count, degree.skip)
            yield Table(owner, (total,), keys=(case,), ranking=best), cost
        elif is_dimension or c.schema.range(case.path) & c.schema.times:
            best = Ranking(value, degree.more, degree.count, degree.skip)
            yield Table(c.add(owner, best), (case,)), cost


@action
def peak_of(c: Composer, owner: Phrase, constraint: Constraint, word: str = "when") -> Made:
    """In which year did Peru have the highest population?"""
    noun = constraint.attribute.noun
    if not (constraint.degree and noun) or constraint.attribute.function:
        return
    for figure, cost in noun_of(c, noun, owner):
        for table, _ in listing(c, figure) if source_of(c, figure) else ():
            found = peak(c, table, constraint.degree, None, word)
            yield from ((made, cost + more) for made, more in found)


@action
def cases_with(
    c: Composer,
    figure: Phrase,
    test: Phrase,
    key: Attribute | None = None,
    shared: Phrase | None = None,
    word: str = "when",
) -> Made:
    """In which years was the population of Peru above 20 million?"""
    bounds = [k for k in test.things.conditions if isinstance(k, Compare)]
    if word != "when" or not bounds or not (source := _source(c, figure, shared)):
        return
    measure, observations = source
    path = Path.along(measure)
    for case, cost in _dimensions(c, key, measure, observations):
        cost += feature("fact.cases")
        if is_spread(c, measure, (observations.things, case)):
            total = Aggregate(Function.SUM, Value(path))
            tests = tuple(replace(bound, measure=total) for bound in bounds)
            yield Table(observations, (total,), keys=(case,), tests=tests), cost
        else:
            yield Table(c.add(observations, Related(path, test.things)), (case,)), cost


def _pair(
    c: Composer, figure: Phrase, left: Phrase | None, right: Phrase, shared: Phrase | None
) -> tuple[Phrase, Aggregate, Summary] | None:
    """The first case's observations with their one figure, and that figure of the second case."""
    first, second = _source(c, figure, shared, left), _source(c, figure, shared, right)
    if not (first and second) or first == second:
        return None
    measure, said = first[0], (first[1].things, second[1].things)
    unsaid, also = (open_dimensions(c, measure, things) for things in said)
    is_added = is_spread(c, measure, said[0])
    # With the year left open, or a rate's other dimensions, neither is one figure.
    is_undated = any(c.schema.values_of(prop) & c.schema.times for prop in unsaid)
    is_sale = measure in c.schema.profile.sales
    if unsaid != also or (is_undated and not is_sale) or (unsaid and not is_added):
        return None
    is_amount = measure in c.schema.profile.additive
    one = Aggregate(Function.SUM if is_amount else Function.MAXIMUM, Value(Path.along(measure)))
    return first[1], one, Summary(said[1], one)


@action
def whether_higher(
    c: Composer,
    figure: Phrase,
    right: Phrase,
    operator: str | Lexeme,
    left: Phrase | None = None,
    shared: Phrase | None = None,
) -> Made:
    """Was the population higher in Peru than in Chile in 1990? Did it rise from 1990 to 2000?"""
    if pair := _pair(c, figure, left, right, shared):
        observations, one, other = pair
        if isinstance(operator, Lexeme):
            own = (it for it in operator.usages if it.relation.last_steps == one.path.last_steps)
            if (usage := next(own, None)) is None:
                return
            operator = ">" if usage.entry.sense.covariant else "<"
        test = Compare(Summary(observations.things, one), Operator(operator), other)
        measured = c.add(observations, Related(one.path), test)
        yield Table(measured, yes_no=True), feature("fact.two_cases")


@action
def gap_between(
    c: Composer,
    operation: str,
    figure: Phrase,
    left: Phrase,
    right: Phrase,
    shared: Phrase | None = None,
) -> Made:
    """The difference between male and female earnings in 2020."""
    if pair := _pair(c, figure, left, right, shared):
        observations, one, other = pair
        gap = Arithmetic(Operation(operation), one, other)
        yield Table(observations, (gap,)), feature("fact.two_cases")


@action
def verb_then(c: Composer, verb: Lexeme, time: Phrase, test: Phrase) -> Made:
    """Kosten 2020 mehr als eine Million."""
    if c.schema.profile.measures and not verb.vague:
        amounting = Modifier(act, (verb, test, "", True))
        yield Modifier(in_turn, (amounting, Modifier(link, (time,))), verb.finite), 0.0
