"""Figures and statements that hold for a time or a case: "the population of Peru in 1990".

The year says which observation the figure comes from. It is no condition on Peru itself.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from ...kg.view.view import Qualification
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    Compare,
    Condition,
    Function,
    IsA,
    Not,
    OneOf,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    Where,
)
from ..meaning.paths import NO_PATH, SELF, Leg, Path, Step, chain, inverse
from ..meaning.trees import find, rewrite, substitute
from .composer import Composer
from .phrases import Phrase, Table, is_test

Tree = TypeVar("Tree")
_Legs = tuple[Leg, ...]


def qualified(c: Composer, tree: Tree, other: Phrase) -> Iterator[tuple[Tree, float]]:
    """The tree, with its figure or statement narrowed to a time or to a value of a dimension."""
    view = c.schema.profile
    if not (view.measures or view.qualifications) or not (is_test(other) or other.named):
        return
    used = {step.property for step in find(tree, Step)}
    for prop in sorted(used & view.measures.keys()):
        direct = list(_on_observation(c, prop, other, used))
        for condition, cost in direct or _through_a_case(c, prop, other):
            check = Where(Things((condition,)))
            yield _nested(c, _replaced(tree, prop, (check, Step(prop)))), cost
    for prop in sorted(used & view.qualifications.keys()) if is_test(other) else ():
        statement = view.qualifications[prop]
        if statement.steps and (conditions := _at_time(c, statement, other)):
            first, second = (Step(*step) for step in statement.steps)
            legs = (first, Where(Things(conditions)), second)
            yield _replaced(tree, prop, legs), feature("fact.statement")


def _on_observation(
    c: Composer, measure: str, other: Phrase, used: set[str]
) -> Iterator[tuple[Condition, float]]:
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


def _through_a_case(c: Composer, measure: str, other: Phrase) -> Iterator[tuple[Condition, float]]:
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


def _in_paths(tree: Tree, change: Callable[[_Legs], _Legs]) -> Tree:
    def changed(node: Any) -> Path | None:
        return Path(tuple(map(change, node.sequences))) if isinstance(node, Path) else None

    return rewrite(tree, changed)


def _replaced(tree: Tree, prop: str, legs: _Legs) -> Tree:
    new: dict[Leg, _Legs] = {Step(prop): legs, Step(prop, True): inverse(Path.of(*legs)).legs}
    return _in_paths(tree, lambda old: _joined(tuple(k for it in old for k in new.get(it, (it,)))))


def _joined(legs: _Legs) -> _Legs:
    """Two checks of one node become one."""
    joined: list[Leg] = []
    for leg in legs:
        if isinstance(leg, Where) and joined and isinstance(last := joined[-1], Where):
            joined[-1] = Where(last.things.plus(*leg.things.conditions))
        else:
            joined.append(leg)
    return tuple(joined)


def _observations(c: Composer, condition: Condition) -> tuple[Step, Things] | None:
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


def _nested(c: Composer, tree: Tree) -> Tree:
    """All that is said of a figure's source is said of one observation."""

    def merged(node: Any) -> Things | None:
        if not isinstance(node, Things):
            return None
        sources = [(k, found) for k in node.conditions if (found := _observations(c, k))]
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
    if not only or not (found := _observations(c, only)):
        return None
    measure = found[0].property
    return measure, Phrase(found[1], c.schema.domain(Path.along(measure)))


def is_spread(c: Composer, measure: str, said: object) -> bool:
    """Whether an amount is spread over a dimension that `said` leaves open, other than time."""
    view, used = c.schema.profile, {step.property for step in find(said, Step)}
    open_ = {*view.measures[measure]} - used - view.totals.get(measure, {}).keys()
    timeless = (prop for prop in open_ if not c.schema.values_of(prop) & c.schema.times)
    return measure in view.additive and any(timeless)


def settled(c: Composer, table: Table) -> Table:
    """A whole question, whose figures are tied to their observations and added up if need be."""
    measures = c.schema.profile.measures
    used = {step.property for step in find(table.meaning, Step)} if measures else set()
    if len(asked := used & measures.keys()) != 1:
        return table
    [measure] = asked
    things, columns, order = _tied(c, (table.head.closed, table.columns, table.order), measure)
    head = replace(table.head, things=things, open=NO_PATH)
    table = replace(table, head=head, columns=columns, order=order)
    return _summed(c, _from_observations(c, table, measure), measure)


def _tied(c: Composer, tree: Tree, measure: str) -> Tree:
    """Two observations are not linked by having the same figure: one observation is meant."""
    step = Step(measure)

    def source(things: Things) -> Things | None:
        found = _observations(c, things.only) if things.only else None
        return found[1] if found else None

    def along(legs: _Legs) -> _Legs:
        last = legs[-1] if legs[-2:-1] == (step,) else None
        found = source(last.things) if isinstance(last, Where) else None
        return _joined((*legs[:-2], Where(found), step)) if found else legs

    def of_itself(node: Any) -> Things | None:
        conditions = node.conditions if isinstance(node, Things) else ()
        for link in (condition for condition in conditions if isinstance(condition, Related)):
            if link.relation == Path.of(step) and (found := source(link.target)):
                others = (other for other in node.conditions if other != link)
                return Things((*others, *found.conditions), node.ranking)
        return None

    return _nested(c, rewrite(_in_paths(tree, along), of_itself))


def _from_observations(c: Composer, table: Table, measure: str) -> Table:
    """One named thing's figure is asked of its observations, however it was worded."""
    [column, *more] = table.columns
    path, named = column.path, table.head.things.only
    is_own = path.length == 1 and not path.is_step
    if more or table.keys or table.grouped or not path.steps or path.last != Step(measure):
        return table
    is_anyones = table.head.things == ANYTHING
    if not (is_own or ((is_anyones or isinstance(named, OneOf)) and path.length > 1)):
        return table
    found = _observations(c, Related(inverse(path), table.head.things))
    if not found or table.head.ranking:
        return table
    head = Phrase(found[1], c.schema.domain(Path.along(measure)))
    return replace(table, head=head, columns=(substitute(column, path, Path.along(measure)),))


def _summed(c: Composer, table: Table, measure: str) -> Table:
    """A budget's figure for one purpose and year is the sum of its many items."""
    view, step = c.schema.profile, Step(measure)
    if measure not in view.additive:
        return table
    said = {it.property for it in find((table.head.things, table.columns, table.keys), Step)}
    times = {d for d in view.measures[measure] if c.schema.values_of(d) & c.schema.times}
    spread = is_spread(c, measure, (table.head.things, table.columns, table.keys))

    def is_each(path: Path) -> bool:
        return spread and path.length > 1 and path.last == step and path.first.inverse

    def total(node: Any) -> Any:
        match node:
            case Aggregate():
                return node
            case Ranking(Value(path)) if is_each(path):
                return replace(node, measure=Aggregate(Function.SUM, node.measure))
            case Related(path, Things((Compare() as test,))) if path.steps and is_each(path):
                other = rewrite(test.value, total)
                return Compare(Aggregate(Function.SUM, Value(path)), test.operator, other)
            case Summary(things, Aggregate(Function.MAXIMUM | Function.MINIMUM, Value(path))):
                is_named = isinstance(things.only, OneOf) and is_each(path)
                return Summary(things, Aggregate(Function.SUM, Value(path))) if is_named else node
        return None

    head = replace(table.head, things=rewrite(table.head.things, total))
    is_listing = head.ranking or any(isinstance(k, IsA) for k in head.things.conditions)
    is_one_figure = table.columns == (Value(Path.of(step)),) and not (is_listing or table.order)
    # A budget is one year's, but sales run on.
    is_timed = times <= said or measure in view.idioms.get("order lines", ())
    if is_one_figure and is_timed and (spread or _names_a_broad_case(c, head, measure)):
        return replace(table, columns=(Aggregate(Function.SUM, table.columns[0]),))
    keys = tuple(column for column in table.columns if column != Value(Path.of(step)))
    is_by_case = all(k.path.steps and k.path.first.property in view.measures[measure] for k in keys)
    is_series = len(keys) == len(table.columns) - 1 > 0 and is_by_case and not table.aggregates
    if is_series and spread and not (is_listing or table.order or table.yes_no):
        added = Aggregate(Function.SUM, Value(Path.of(step)))
        return replace(table, columns=(added,), keys=keys, grouped=True)
    if head.ranking != table.head.ranking:
        return replace(
            table, head=head, order=tuple(o for o in table.order if not is_each(o.column.path))
        )
    return replace(table, head=head)


def _names_a_broad_case(c: Composer, head: Phrase, measure: str) -> bool:
    view = c.schema.profile
    for link in (
        k for k in head.things.conditions if isinstance(k, Related) and k.relation != SELF
    ):
        dimension, named = link.relation.first.property, link.target.only
        if isinstance(named, OneOf) and (broader := view.broader.get(dimension)):
            totals = view.totals.get(measure, {}).get(dimension, ())
            parts = [term for term in named.terms if term.value not in totals]
            if Step(broader, True) in c.world.links(parts):
                return True
    return False
