"""Adjectives: plain, comparative and superlative."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ...kg.rdf.terms import Literal
from ..costs import feature
from ..language.entry import Sense
from ..lexicon.path_reader import passing
from ..meaning.nodes import (
    ANYTHING,
    Among,
    At,
    Condition,
    Expression,
    Function,
    IsA,
    OneOf,
    Ranking,
    Related,
    Things,
    Value,
    applying,
    narrowed,
    split,
)
from ..meaning.paths import SELF, Path, chain, inverse
from .amounts import compared_in, test_against
from .attributes import age_of, bridged_relations, sole_quantity, totalled
from .composer import Composer
from .conjunction import after_first_step
from .constraints import constrain, put_test
from .facts import at_last
from .links import time_relations
from .nominals import is_count
from .phrases import Attribute, Degree, Lexeme, Made, Modifier, Phrase, Phrases
from .registry import action


def sense_condition(sense: Sense) -> Condition:
    """What an adjective or a class noun says of a thing."""
    if not sense.relation:
        return IsA(sense.start_classes)
    if sense.value is None and not sense.relation.steps and sense.relation != SELF:
        things = split(sense.relation)[1]
        return things.only or Among(things)
    if sense.value is None:
        return Related(sense.relation)
    return Related(sense.relation, passing(sense.operator, (sense.value,)))


@action
def adjective(c: Composer, word: Lexeme) -> Made:
    yield Modifier(_describe, (word,)), 0.0


def _describe(c: Composer, head: Phrase, word: Lexeme) -> Phrases:
    for usage in word.usages:
        sense = usage.entry.sense
        condition = sense_condition(sense)
        sorts = c.world.sorts(Things((condition,)))
        if not sorts & head.sorts:
            continue
        cost = usage.cost + (c.mismatch(head, sense.start_classes) if sense.relation else 0.0)
        if sense.relation and isinstance(sense.value, Literal) is False and sense.value:
            holders = c.reach(
                inverse(sense.relation), c.world.sorts(Things((OneOf((sense.value,)),)))
            )
            cost += feature("degree.value_of_others", not holders & head.sorts)
        yield c.add(head, condition, sorts=sorts), cost


def scales(c: Composer, scale: Lexeme, head: Phrase) -> Iterator[tuple[Path, bool, float]]:
    """What the adjective measures of the head, and whether more of it is a greater value."""
    fitting = [(u, cost) for u in scale.usages if (cost := c.fit_usage(head, u)) is not None]
    for usage, cost in fitting:
        yield usage.relation, usage.entry.sense.covariant, cost
    for usage in () if fitting else scale.usages[:8]:
        for relation, cost in bridged_relations(c, head, usage.relation):
            yield relation, usage.entry.sense.covariant, cost + usage.cost


@action
def superlative(c: Composer, scale: Lexeme, more: str = "more") -> Made:
    yield Degree("scale", more == "more", scale), 0.0


@action
def magnitude_degree(c: Composer, more: str, kind: str = "size") -> Made:
    yield Degree(kind, more == "more"), 0.0


@action
def time_degree(c: Composer, more: str) -> Made:
    yield Degree("time", more == "more"), 0.0


@action
def frequency_degree(c: Composer, more: str) -> Made:
    yield Degree("frequency", more == "more"), 0.0


@action
def limited(c: Composer, number: Decimal, degree: Degree) -> Made:
    if is_count(number) and degree.count is None:
        yield replace(degree, count=int(number)), 0.0


@action
def nth(c: Composer, rank: int, degree: Degree, last: int | None = None) -> Made:
    if degree.count is None and 0 < rank <= (last or rank) and (rank > 1 or last):
        yield replace(degree, count=(last or rank) - rank + 1, skip=rank - 1), 0.0


@action
def best(c: Composer, degree: Degree) -> Made:
    if degree.kind != "count":
        yield Modifier(rank, (degree,)), 0.0


def rank(c: Composer, head: Phrase, degree: Degree) -> Phrases:
    if head.ranking or head.wildcard == "what":
        return
    if degree.kind == "time" and degree.count is None:
        yield from ((last, feature("fact.latest")) for last in at_last(c, head, degree.more))
    for measure, covariant, cost in _measures(c, head, degree):
        extreme = Ranking(measure, degree.more == covariant, degree.count, degree.skip)
        yield c.add(head, extreme, sorts=c.schema.domain(measure.path)), cost


def _measures(
    c: Composer, head: Phrase, degree: Degree
) -> Iterator[tuple[Expression, bool, float]]:
    if degree.scale:
        for relation, covariant, cost in scales(c, degree.scale, head):
            yield totalled(c, head, relation), covariant, cost
    elif degree.kind == "size":
        # With one quantity only, there is no doubt what "largest" measures.
        if column := sole_quantity(c, head):
            yield column, True, feature("degree.sole_quantity")
    elif degree.kind == "time":
        for relation, cost in time_relations(c, head, Phrase(ANYTHING, c.schema.times)):
            yield _along_what_was_said(head, relation), True, cost
    elif degree.kind == "frequency":
        said = [k for k in head.closed.conditions if isinstance(k, Related)]
        if said and not c.world.paths.is_single_valued(said[0].relation):
            yield (
                applying(Function.COUNT, Value(narrowed(said[0].relation, said[0].target))),
                True,
                0.0,
            )


def _along_what_was_said(head: Phrase, relation: Path) -> Expression:
    """The first to win a race is first by that race's date, not by the date of any win."""
    first, rest = relation.start(1), relation.after(1)
    for condition in head.things.conditions if rest != SELF else ():
        if isinstance(condition, Related) and condition.relation.start(1) == first:
            return Value(chain(narrowed(first, after_first_step(condition)), rest))
    return Value(relation)


@action
def comparison(
    c: Composer,
    scale: Lexeme,
    other: Phrase | Decimal | Literal | Value | At | str,
    operator: str = ">",
    inclusive: str = "",
) -> Made:
    """Older than 30; or, if `inclusive`, 30 or older."""
    yield Modifier(_compare, (scale, other, operator == ">", bool(inclusive))), 0.0


@action
def comparison_by(
    c: Composer, scale: Lexeme, other: Phrase, key: Attribute, operator: str = ">"
) -> Made:
    """Larger than Peru by area."""
    more = scale.usages[0].entry.sense.covariant == (operator == ">")
    for constraint, _ in compared_in(c, ">" if more else "<", key, other):
        yield Modifier(constrain, (constraint,)), 0.0


def _compare(
    c: Composer,
    head: Phrase,
    scale: Lexeme,
    other: Phrase | Decimal | Literal | Value | At | str,
    more: bool,
    inclusive: bool,
) -> Phrases:
    for relation, covariant, cost in scales(c, scale, head):
        measure = totalled(c, head, relation)
        if (
            isinstance(other, Decimal)
            and c.schema.range(relation) & c.schema.times
            and other < 1000
        ):
            # "Older than 30" is an age, and "later than 30" is nothing.
            ages = (usage.relation for usage in c.words.of_concept("age", "more"))
            if relation not in ages or relation in c.world.kinds.ages:
                continue
            measure, covariant = age_of(c, head, relation), not covariant
            cost += feature("amount.age_from_date")
        for test, _ in test_against(c, "<>"[more == covariant] + "=" * inclusive, other):
            for conditions in put_test(c, test, measure, head):
                unlike = (
                    isinstance(other, Phrase)
                    and other.sorts & c.schema.nodes
                    and not other.sorts & head.sorts
                )
                yield (
                    c.add(head, *conditions, sorts=c.schema.domain(relation)),
                    cost + feature("degree.unlike_things", bool(unlike)),
                )
