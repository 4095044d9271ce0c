"""Figures and statements that hold for a time or a case: "the population of Peru in 1990".

The year says which observation the figure comes from. It is no condition on Peru itself.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from ...kg.view.view import Qualification
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Compare,
    Condition,
    Not,
    Operator,
    Ranking,
    Related,
    Things,
    Value,
    Where,
)
from ..meaning.paths import NO_PATH, SELF, Leg, Path, Step, chain, inverse
from ..meaning.trees import find, rewrite
from .composer import Composer
from .phrases import Phrase, is_test

Tree = TypeVar("Tree")
Legs = tuple[Leg, ...]


def qualified(c: Composer, tree: Tree, other: Phrase) -> Iterator[tuple[Tree, float]]:
    """The tree, with its figure or statement narrowed to a time or to a value of a dimension."""
    view = c.schema.profile
    if not (view.measures or view.qualifications) or not (is_test(other) or other.named):
        return
    used = {step.property for step in find(tree, Step)}
    for prop in sorted(used & view.measures.keys()):
        for condition, cost in cases_of(c, prop, other, used):
            check = Where(Things((condition,)))
            yield nested(c, _replaced(tree, prop, (check, Step(prop)))), cost
    for prop in sorted(used & view.qualifications.keys()) if is_test(other) else ():
        statement = view.qualifications[prop]
        if statement.steps and (conditions := _at_time(c, statement, other)):
            first, second = (Step(*step) for step in statement.steps)
            legs = (first, Where(Things(conditions)), second)
            yield _replaced(tree, prop, legs), feature("fact.statement")


def cases_of(
    c: Composer, measure: str, other: Phrase, used: Container[str] = ()
) -> Iterator[tuple[Related, float]]:
    """What a time or a name may say of an observation, on a dimension that is not yet used."""
    return iter([*_on_observation(c, measure, other, used)] or _through_a_case(c, measure, other))


def _on_observation(
    c: Composer, measure: str, other: Phrase, used: Container[str]
) -> Iterator[tuple[Related, float]]:
    for dimension in (d for d in c.schema.profile.measures[measure] if d not in used):
        path = Path.along(dimension)
        if is_test(other):
            if c.schema.range(path) & other.sorts & c.schema.times:
                yield Related(path, other.things), feature("fact.time")
        elif other.named and c.fits(other, inverse(path)):
            yield Related(path, other.closed), feature("fact.case")
        elif other.named and (broader := c.schema.profile.broader.get(dimension)):
            is_broad = other.links and Step(broader, True) in other.links
            if is_broad and c.schema.range(path) & other.sorts:
                yield Related(path, other.closed), feature("fact.broad_case")


def _through_a_case(c: Composer, measure: str, other: Phrase) -> Iterator[tuple[Related, float]]:
    """The figures of a region are those of the stations in it."""
    for dimension in map(Path.along, c.schema.profile.measures[measure]):
        for step in sorted(step.reversed() for step in other.links or () if step.inverse):
            path = chain(dimension, Path.of(step))
            is_link = c.schema.is_shown(step.property) and not c.schema.nests(step)
            if is_link and c.schema.range(path) & other.sorts & ~c.schema.untyped:
                yield Related(path, other.closed), feature("fact.through_case")


def _at_time(c: Composer, statement: Qualification, time: Phrase) -> tuple[Condition, ...]:
    """A statement with a beginning holds in every year until it ends."""
    point, start, end = (Path.along(prop) for prop in statement.times)
    if not time.sorts & c.schema.times or time.sorts & c.schema.numbers:
        return ()
    if c.schema.range(point):
        return (Related(point, time.things),)
    match time.things.conditions:
        case (Compare(_, Operator.EQUAL, when),) if c.schema.range(start):
            begun = Related(start, Things((Compare(ITSELF, Operator.AT_MOST, when),)))
            ended = Related(end, Things((Compare(ITSELF, Operator.LESS, when),)))
            return (begun, Not(Things((ended,)))) if c.schema.range(end) else (begun,)
    return (Related(start, time.things),) if c.schema.range(start) else ()


def statement_times(c: Composer, subject: Phrase, relation: Path, other: Phrase) -> Things | None:
    """When the relation came to hold between the two, if the graph dates its statements."""
    if relation.is_step and relation.first.inverse:
        return statement_times(c, other, inverse(relation), subject)
    found = relation.is_step and c.schema.profile.qualifications.get(relation.first.property)
    if not found or not found.steps:
        return None
    first, second = (Step(*step) for step in found.steps)
    ends = (
        Related(Path.of(first.reversed()), subject.closed),
        Related(Path.of(second), other.closed),
    )
    return Things((Related(Path.along(found.times[0] or found.times[1], True), Things(ends)),))


def at_last(c: Composer, figure: Phrase, latest: bool) -> Iterator[Phrase]:
    """The figure of the newest or the oldest of its observations."""
    if figure.is_bare or not (source := source_of(c, figure)):
        return
    measure, observations = source
    is_one = not is_spread(c, measure, observations.things)
    for prop in c.schema.profile.measures[measure] if is_one else ():
        if c.schema.values_of(prop) & c.schema.times:
            measured = observations.things.plus(Related(Path.along(measure)))
            last = measured.ranked(Ranking(Value(Path.along(prop)), latest))
            things = Things((Related(Path.along(measure, True), last),))
            yield replace(figure, things=things, open=NO_PATH)


def in_paths(tree: Tree, change: Callable[[Legs], Legs]) -> Tree:
    def changed(node: Any) -> Path | None:
        return Path(tuple(map(change, node.sequences))) if isinstance(node, Path) else None

    return rewrite(tree, changed)


def _replaced(tree: Tree, prop: str, legs: Legs) -> Tree:
    new: dict[Leg, Legs] = {Step(prop): legs, Step(prop, True): inverse(Path.of(*legs)).legs}
    return in_paths(tree, lambda old: joined(tuple(k for it in old for k in new.get(it, (it,)))))


def joined(legs: Legs) -> Legs:
    """Two checks of one node become one."""
    kept: list[Leg] = []
    for leg in legs:
        if isinstance(leg, Where) and kept and isinstance(last := kept[-1], Where):
            kept[-1] = Where(last.things.plus(*leg.things.conditions))
        else:
            kept.append(leg)
    return tuple(kept)


def observations_of(c: Composer, condition: Condition) -> tuple[Step, Things] | None:
    """For a condition that leads from a figure back to its observations: those."""
    if (
        not isinstance(condition, Related)
        or condition.relation.is_choice
        or condition.relation == SELF
    ):
        return None
    back, *rest = condition.relation.legs
    if not (isinstance(back, Step) and back.inverse and back.property in c.schema.profile.measures):
        return None
    own = ANYTHING
    if rest and isinstance(check := rest[0], Where):
        own, rest = check.things, rest[1:]
    if condition.target == ANYTHING and len(rest) == 1:
        # That an observation has some value of a dimension says nothing.
        return back, own
    onward = Things((Related(Path.of(*rest), condition.target),)) if rest else condition.target
    return back, onward.plus(*own.conditions)


def nested(c: Composer, tree: Tree) -> Tree:
    """All that is said of a figure's source is said of one observation."""

    def merged(node: Any) -> Things | None:
        if not isinstance(node, Things):
            return None
        sources = [(k, found) for k in node.conditions if (found := observations_of(c, k))]
        if not sources or len({back for _, (back, _) in sources}) > 1:
            return None
        back, source = sources[0][1]
        for _, (_, more) in sources[1:]:
            source = source.plus(*(k for k in more.conditions if k not in source.conditions))
        others = (k for k in node.conditions if all(k is not own for own, _ in sources))
        return Things((Related(Path.of(back), source), *others), node.ranking)

    return rewrite(tree, merged)


def is_figure(c: Composer, phrase: Phrase) -> bool:
    """Whether the phrase stands for values that depend on a time or a case."""
    view = c.schema.profile
    if phrase.sorts & c.schema.nodes or not (view.measures or view.qualifications):
        return False
    return any(p in view.measures or p in view.qualifications for p in c.schema.terms(phrase.sorts))


def source_of(c: Composer, figure: Phrase) -> tuple[str, Phrase] | None:
    """For the figures of some observations: their measure, and those observations."""
    only = figure.closed.only
    if not only or not (found := observations_of(c, only)):
        return None
    measure = found[0].property
    return measure, Phrase(found[1], c.schema.domain(Path.along(measure)))


def sole_measure(c: Composer, head: Phrase) -> Value | None:
    """The figure of the observations about such things, if there is only one."""
    paths = [
        Path.of(Step(dimension, True), Step(measure))
        for measure, dimensions in c.schema.profile.measures.items()
        for dimension in dimensions
        if c.schema.is_shown(measure) and c.schema.range(Path.along(dimension)) & head.sorts
    ]
    return Value(paths[0]) if len(paths) == 1 and head.classes else None


def open_dimensions(c: Composer, measure: str, said: object) -> list[str]:
    """The dimensions that `said` does not speak of, and that have no total to stand for them."""
    view, used = c.schema.profile, {step.property for step in find(said, Step)}
    used.update(view.grand_totals.get(measure, ()))
    if not used.isdisjoint(alike := view.parallel.get(measure, ())):
        used.update(alike)
    return [prop for prop in view.measures[measure] if prop not in used]


def is_spread(c: Composer, measure: str, said: object) -> bool:
    """Whether an amount is spread over a dimension that `said` leaves open, other than time."""
    unsaid = open_dimensions(c, measure, said)
    timeless = (prop for prop in unsaid if not c.schema.values_of(prop) & c.schema.times)
    view = c.schema.profile
    return measure in view.sales or (measure in view.additive and any(timeless))
