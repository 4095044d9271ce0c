"""What is settled about a whole question on observations: sums, and whose each figure is."""

from dataclasses import replace
from typing import Any

from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    Among,
    AnyOf,
    Arithmetic,
    Compare,
    Function,
    IsA,
    OneOf,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    Where,
)
from ..meaning.paths import NO_PATH, SELF, Path, Step, inverse
from ..meaning.trees import find, rewrite, substitute
from .composer import Composer
from .facts import Legs, Tree, in_paths, is_spread, joined, nested, observations_of, open_dimensions
from .phrases import Phrase, Table

_MOST_CASES = 2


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
    table = _summed(c, _with_cases(c, _from_observations(c, table, measure), measure), measure)
    return _only_measured(c, table, measure)


def _only_measured(c: Composer, table: Table, measure: str) -> Table:
    """Observations of something else would add rows with a case and no figure."""
    path, shown = Path.along(measure), (*table.keys, *table.columns)
    has_cases = len(shown) > 1 and any(column.path == path for column in shown)
    if has_cases and ITSELF not in shown and len(c.schema.profile.measures) > 1:
        return replace(table, head=c.add(table.head, Related(path)))
    return table


def _with_cases(c: Composer, table: Table, measure: str) -> Table:
    """Several figures are shown with the year, the place or whatever else tells them apart."""
    view, value, things = c.schema.profile, Value(Path.along(measure)), table.head.things
    if _is_of_each(table, measure):
        [column] = table.columns
        if not is_spread(c, measure, column):
            return replace(table, columns=(ITSELF, column))
        return replace(table, columns=(ITSELF, Aggregate(Function.SUM, column)), grouped=True)
    is_listing = things.ranking or any(isinstance(k, IsA | Among) for k in things.conditions)
    if table.columns != (value,) or is_listing or table.yes_no or table.head.distinct:
        return table
    is_added, is_sale = is_spread(c, measure, things), measure in view.sales
    cases = [
        link.relation
        for link in things.conditions
        if isinstance(link, Related) and link.relation.steps and not is_sale
        if link.relation.first.property in view.measures[measure]
        and (Phrase(link.target, 0).is_bare or (not is_added and _are_several(link)))
    ]
    unsaid = [] if is_sale else open_dimensions(c, measure, things)
    times = [prop for prop in unsaid if c.schema.values_of(prop) & c.schema.times]
    cases += map(Path.along, times if is_added or len(unsaid) > _MOST_CASES else unsaid)
    return replace(table, columns=(*map(Value, dict.fromkeys(cases)), value))


def _is_of_each(table: Table, measure: str) -> bool:
    """Whether it shows the figures of all the members of a class, and not whose they are."""
    [column, *others], head = table.columns, table.head
    is_figure = isinstance(column, Value) and column.path.length > 1
    is_plain = not (others or table.yes_no or table.keys or head.distinct)
    return bool(is_figure and is_plain and head.classes and head.is_bare) and (
        column.path.last == Step(measure)
    )


def _are_several(link: Related) -> bool:
    match link.target.conditions:
        case (AnyOf(),):
            return True
        case (Compare(_, operator, _), *more):
            return bool(more) or operator is not Operator.EQUAL
    return False


def _tied(c: Composer, tree: Tree, measure: str) -> Tree:
    """Two observations are not linked by having the same figure: one observation is meant."""
    step = Step(measure)

    def source(things: Things) -> Things | None:
        found = observations_of(c, things.only) if things.only else None
        return found[1] if found else None

    def along(legs: Legs) -> Legs:
        last = legs[-1] if legs[-2:-1] == (step,) else None
        found = source(last.things) if isinstance(last, Where) else None
        return joined((*legs[:-2], Where(found), step)) if found else legs

    def of_itself(node: Any) -> Things | None:
        conditions = node.conditions if isinstance(node, Things) else ()
        for link in (condition for condition in conditions if isinstance(condition, Related)):
            if link.relation == Path.of(step) and (found := source(link.target)):
                others = (other for other in node.conditions if other != link)
                return Things((*others, *found.conditions), node.ranking)
        return None

    return nested(c, rewrite(in_paths(tree, along), of_itself))


def _from_observations(c: Composer, table: Table, measure: str) -> Table:
    """One named thing's figure is asked of its observations, however it was worded."""
    [column, *more] = table.columns
    path, named = column.path, table.head.things.only
    is_own = path.length == 1 and not path.is_step
    if isinstance(column, Arithmetic):
        return table
    if more or table.keys or table.grouped or not path.steps or path.last != Step(measure):
        return table
    is_anyones = table.head.things == ANYTHING
    if not (is_own or ((is_anyones or isinstance(named, OneOf)) and path.length > 1)):
        return table
    found = observations_of(c, Related(inverse(path), table.head.things))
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
    is_timed = times <= said or measure in view.sales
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
