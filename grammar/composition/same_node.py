"""A condition and a value on the same node along the way: "the population of Albania in 1990"."""

from dataclasses import replace
from functools import partial

from ..meaning.nodes import (
    Among,
    At,
    Compare,
    IsA,
    Related,
    Summary,
    Things,
    Value,
    narrowed,
    split,
)
from ..meaning.paths import SELF, Path, Step, chain, inverse
from ..meaning.trees import rewrite
from .composer import Composer
from .conjunction import after_first_step
from .phrases import Table


def on_one_node(c: Composer, table: Table) -> Table:
    """What is said of a thing's nameless records holds for those that its values are read from."""
    things = table.head.things
    along = partial(_values_along, c, things)
    shaped = rewrite((table.columns, table.keys, table.order), along)
    head = replace(table.head, things=_within(c, things))
    made = replace(table, head=head, columns=shaped[0], keys=shaped[1], order=shaped[2])
    return table if made == table else made


def _within(c: Composer, things: Things) -> Things:
    conditions = []
    for condition in things.conditions:
        match condition:
            case Related(relation, owners):
                way = _narrowed(c, owners, inverse(relation))
                condition = Related(inverse(way), _within(c, owners))
            case Among(best):
                condition = Among(_within(c, best))
            case Compare():
                condition = rewrite(condition, partial(_values_along, c, things))
        conditions.append(condition)
    return Things(tuple(conditions), rewrite(things.ranking, partial(_values_along, c, things)))


def _values_along(c: Composer, owners: Things, node: object) -> object:
    if isinstance(node, Summary | At):
        return node
    if isinstance(node, Value):
        return Value(_narrowed(c, owners, _said_of_holder(c, node.path)))
    return None


def _said_of_holder(c: Composer, path: Path) -> Path:
    """ "The revenue in 2020" is on a record of that year, not any equal to one that is."""
    before, things, after = split(path)
    back = things.only
    if after != SELF or before.is_choice or before.length < 2 or not isinstance(back, Related):
        return path
    last = Path.of(before.last)
    if back.relation.start(1) != inverse(last) or c.schema.range(last) & c.schema.nodes:
        return path
    return chain(narrowed(before.start(before.length - 1), after_first_step(back)), last)


def _narrowed(c: Composer, owners: Things, path: Path) -> Path:
    if path.is_choice or path.length < 2 or not isinstance(path.legs[0], Step):
        return path
    first, paths = Path.of(path.first), c.world.paths
    records = c.schema.range(first) & c.schema.domain(path.after(1))
    if paths.is_single_valued(first) or paths.is_named(records):
        return path
    said = [
        after_first_step(condition)
        for condition in owners.conditions
        if isinstance(condition, Related) and condition.relation.start(1) == first
    ]
    said = [things for things in said if not _is_idle(things, path.after(1))]
    # Two conditions that were not merged are about two records.
    if len(said) != 1 or path.start(1) != first:
        return path
    return chain(narrowed(first, said[0]), path.after(1))


def _is_idle(things: Things, onward: Path) -> bool:
    """Whether it says only what the records are, or that they have the value."""
    return all(isinstance(k, IsA) or k == Related(onward) for k in things.as_conditions)
