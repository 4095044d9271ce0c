"""A figure along one of its dimensions: by year, and the year in which it was highest."""

from ..costs import feature
from ..meaning.nodes import Aggregate, Function, Ranking, Value
from ..meaning.paths import Path
from .attributes import columns_for
from .composer import Composer
from .facts import is_spread, source_of
from .nominals import noun_of
from .phrases import Attribute, Constraint, Degree, Made, Phrase, Table
from .registry import action


@action
def series(c: Composer, figure: Phrase, key: Attribute) -> Made:
    """The population of Peru by year."""
    if key.function or key.formula or not (source := source_of(c, figure)):
        return
    measure, observations = source
    for column, _, cost in columns_for(c, key, observations):
        dimension = column.path
        if dimension.steps and dimension.first.property in c.schema.profile.measures[measure]:
            value, cost = Value(Path.along(measure)), cost + feature("fact.series")
            if is_spread(c, measure, (observations.things, dimension)):
                total = Aggregate(Function.SUM, value)
                yield Table(observations, (total,), keys=(column,)), cost
            else:
                yield Table(observations, (column, value)), cost


@action
def best_year(c: Composer, figure: Phrase, degree: Degree, word: str = "when") -> Made:
    """In which year was the population of Peru highest?"""
    if (
        word != "when"
        or degree.kind not in ("size", "count")
        or not (source := source_of(c, figure))
    ):
        return
    measure, observations = source
    for prop in c.schema.profile.measures[measure]:
        if c.schema.values_of(prop) & c.schema.times:
            time, value = Value(Path.along(prop)), Value(Path.along(measure))
            if is_spread(c, measure, (observations.things, time)):
                total = Aggregate(Function.SUM, value)
                best = Ranking(total, degree.more, degree.count)
                table = Table(observations, (total,), keys=(time,), ranking=best)
            else:
                best = Ranking(value, degree.more, degree.count)
                table = Table(observations.ranked(best), (time,))
            yield table, feature("fact.best_year")


@action
def best_year_of(c: Composer, owner: Phrase, constraint: Constraint, word: str = "when") -> Made:
    """In which year did Peru have the highest population?"""
    if constraint.degree and constraint.attribute.noun and not constraint.attribute.function:
        for figure, cost in noun_of(c, constraint.attribute.noun, owner):
            yield from (
                (made, cost + more) for made, more in best_year(c, figure, constraint.degree, word)
            )
