"""Tables: columns, grouping and order."""

from collections.abc import Iterator
from dataclasses import replace

from ...kg.rdf.terms import XSD, Iri
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Expression,
    Function,
    Related,
    Value,
    aggregates,
    applying,
    is_computed,
    plain,
    split,
)
from ..meaning.paths import SELF, chain, inverse
from ..meaning.questions import Order
from ..meaning.trees import find
from .attributes import Found, aggregated, as_measure, columns_for, is_quantity, is_single, totalled
from .composer import Composer
from .degrees import rank
from .facts import qualified
from .grouping import shape
from .links import link
from .phrases import (
    Attribute,
    Attributes,
    Degree,
    Made,
    Modifier,
    Phrase,
    Sort,
    Table,
    Tables,
    is_test,
)
from .registry import action

_MAX_COLUMNS = 12
_RIVAL_SENSE = 0.4


@action
def listing(c: Composer, head: Phrase) -> Made:
    if is_test(head) or (head.wildcard and head.things == ANYTHING):
        return
    if (
        head.named
        and not head.counted
        and not head.ranking
        and (head.asked or head.open or head.things.only)
    ):
        return
    if head.named and head.counted and len(find(head.things, Iri)) == 1:
        return
    if (bound := c.bound(head)) is None:
        return
    head = replace(bound, asked=False, counted=False, each=False, wildcard="", parts=())
    table = _by_owner(c, head)
    ownerless = bool(head.open) and head.is_bare and not head.sorts & c.schema.nodes
    if table.columns[0].function:
        each = not is_single(c, table.head.closed)
        yield from ((made, 0.0) for made in shape(c, table, each))
    elif not bound.counted:
        yield table, feature("table.ownerless", ownerless)
    elif (
        table.columns != (ITSELF,)
        and is_quantity(c, head.sorts)
        and not (ownerless or head.distinct)
    ):
        # "How many people live in Lima?" asks for a number that the graph holds.
        total = None if is_single(c, table.head.closed) else Function.SUM
        yield replace(table, columns=(applying(total, table.columns[0]),)), 0.0
    else:
        if ownerless and not head.distinct and _counts_something(c, head):
            # "How many platforms are there?" adds up what each station has.
            yield (
                replace(table, columns=(applying(Function.SUM, table.columns[0]),)),
                feature("table.total_of_counts"),
            )
        yield (
            Table(head, (COUNT,)),
            feature("table.count")
            + feature("table.count_of_figures", is_quantity(c, head.sorts))
            + feature(
                "table.count_of_own_figures",
                is_quantity(c, head.sorts) and not (ownerless or head.distinct),
            )
            + feature(
                "table.count_of_times", not head.sorts & ~c.schema.times and not head.distinct
            ),
        )


def _counts_something(c: Composer, values: Phrase) -> bool:
    """Whether the values are whole numbers of things, and no measure such as a price or an age."""
    prop, kinds = values.open.last.property, c.world.kinds
    stored = c.schema.value_types.get(prop)
    is_whole = stored and not stored.datatypes & {XSD + "decimal", XSD + "double", XSD + "float"}
    is_measure = prop in kinds.measured_in or prop in kinds.units or values.open in kinds.ages
    return bool(is_whole and values.plural and is_quantity(c, values.sorts) and not is_measure)


def _by_owner(c: Composer, head: Phrase) -> Table:
    """Values are a column of their owners, whom a follow-up or a sort key can then refer to."""
    match head.closed.only:
        case Related(relation, owners) if not head.sorts & c.schema.nodes:
            owner = c.world.phrase(owners)
            sorts = owner.sorts & c.schema.range(relation) or owner.sorts
            owner = replace(owner, sorts=sorts, distinct=head.distinct)
            return Table(owner, (totalled(c, owner, inverse(relation)),))
    paths = c.world.paths
    if (held := paths.held_number(head.sorts)) and not paths.is_named(head.sorts):
        return Table(head, (Value(held),))
    return Table(head)


@action
def functions(c: Composer, first: str | tuple[str, ...], last: str) -> Made:
    yield (*((first,) if isinstance(first, str) else first), last), 0.0


@action
def columns(c: Composer, last: Attribute, first: Attributes = ()) -> Made:
    if len(first) < _MAX_COLUMNS and last not in first:
        yield (*first, last), 0.0


@action
def several_functions(c: Composer, functions: tuple[str, ...], attribute: Attribute) -> Made:
    made = [one for function in functions for one, _ in aggregated(c, function, attribute)]
    if made:
        yield tuple(made), 0.0


@action
def table(c: Composer, columns: Attributes, owner: Phrase | None = None) -> Made:
    if len(columns) == 1 and columns[0].things and not columns[0].function:
        return
    for head, cost in [(owner, 0.0)] if owner else _implied_owners(c, columns):
        if not is_test(head) and not head.wildcard:
            for made, more in tabulate(c, head, columns):
                yield made, cost + more


def _implied_owners(c: Composer, columns: Attributes) -> Iterator[tuple[Phrase, float]]:
    columns = tuple(part for column in columns for part in column.parts())
    named = [phrase for a in columns if (phrase := a.owner or a.things)]
    for position, phrase in enumerate(dict.fromkeys(named)):
        # "Name and age of the oldest" has its owner after all its columns.
        yield (
            phrase,
            feature("table.later_owner", position)
            + feature("table.owner_at_end", columns[0].owner is None and columns[0].things is None),
        )
    first = next((a.noun for a in columns if a.noun and not a.owner), None)
    for usage in first.usages[:6] if first and not any(a.owner for a in columns) else ():
        if usage.relation != SELF:
            yield Phrase(ANYTHING, c.schema.domain(usage.relation)), feature("table.implied_owner")


def resolve(c: Composer, head: Phrase, attributes: Attributes) -> list[Found] | None:
    found = [min(columns_for(c, a, head), key=lambda f: f.cost, default=None) for a in attributes]
    chosen = [one for one in found if one]
    return chosen if len(chosen) == len(found) else None


def tabulate(c: Composer, owner: Phrase, attributes: Attributes) -> Tables:
    """With each column's best sense; and, as rivals, with the second best for one of them."""
    senses = [sorted(columns_for(c, a, owner), key=lambda found: found.cost) for a in attributes]
    if all(senses):
        best = [found[0] for found in senses]
        # A whole's total from its parts is its own figure, as much as any value is.
        is_own = any(
            k.column.function and not (a.function or a.formula)
            for k, a in zip(best, attributes, strict=True)
        )
        if is_own and not is_single(c, owner.closed):
            owner = replace(owner, each=True)
        yield from _tabulated(c, owner, best)
        for at, found in enumerate(senses):
            if found[1:] and found[1].cost < found[0].cost + _RIVAL_SENSE:
                yield from _tabulated(c, owner, [*best[:at], found[1], *best[at + 1 :]])


def _tabulated(c: Composer, owner: Phrase, found: list[Found]) -> Tables:
    head = replace(owner, each=False, asked=False, parts=())
    for one in found:
        head = replace(head, sorts=head.sorts & c.schema.domain(one.column.path) or head.sorts)
    made = tuple(dict.fromkeys(one.column for one in found))
    if len(made) > 1 or made[0].path == SELF or not isinstance(plain(made[0]), Value):
        if (bound := c.bound(head)) is None:
            return
        head = bound
    if made == (ITSELF,) and not head.sorts & c.schema.nodes:
        yield _by_owner(c, head), found[0].cost
        return
    # Several columns are evidence for one another.
    cost = sum(one.cost for one in found) / len(found) ** 0.5
    for shaped in shape(c, Table(head, made), owner.each):
        yield shaped, cost


@action
def table_for_each(c: Composer, key: Attribute, columns: Attributes) -> Made:
    if key.things:
        yield from tabulate(c, replace(key.things, each=True), columns)


@action
def count_for_each(c: Composer, attribute: Attribute, owner: Phrase) -> Made:
    if not attribute.function and not owner.named:
        counting = replace(attribute, function=Function.COUNT)
        yield from tabulate(c, replace(owner, each=True), (counting,))


@action
def figure_of(c: Composer, attribute: Attribute, owner: Phrase, function: str) -> Made:
    """How many seats does a train have on average?"""
    of_things = attribute.things and not attribute.function
    said = replace(attribute, function=Function.COUNT) if of_things else attribute
    for computed, _ in (*aggregated(c, function, attribute), *aggregated(c, function, said))[:1]:
        yield from tabulate(c, owner, (computed,))


@action
def table_beside(c: Composer, head: Phrase, columns: Attributes) -> Made:
    if any(column.noun and column.noun.superlative for column in columns):
        return
    if not head.counted and not is_test(head) and (bound := c.bound(head)):
        things = Table(replace(bound, asked=False, each=False, wildcard=""))
        # "With a kennel" narrows the things, where "with price" shows more of them.
        narrows = feature(
            "table.things_beside", any(column.things and not column.function for column in columns)
        )
        yield from ((made, cost + narrows) for made, cost in widened(c, things, columns))


@action
def widened(c: Composer, table: Table, columns: Attributes) -> Made:
    found = resolve(c, table.head, columns)
    head = c.bound(table.head)
    if found and table.keys:
        if all(aggregates(one.column) for one in found):
            figures = tuple(dict.fromkeys((*table.columns, *(one.column for one in found))))
            yield replace(table, columns=figures), sum(one.cost for one in found)
    elif found and head and not table.yes_no and not _splits_groups(c, table, found):
        made = tuple(dict.fromkeys((*table.columns, *(one.column for one in found))))
        if len(made) > len(table.columns):
            for shaped in shape(c, replace(table, head=head, columns=made), table.grouped):
                yield shaped, sum(one.cost for one in found)


def _splits_groups(c: Composer, table: Table, added: list[Found]) -> bool:
    """Beside a figure for each genre, its several publishers would each get the genre's figure."""
    plain_values = (one.column.path for one in added if not aggregates(one.column))
    return table.grouped and not all(map(c.world.paths.is_mostly_single, plain_values))


@action
def sort(c: Composer, key: Attribute | None = None, direction: str = "ascending") -> Made:
    yield Sort(key, direction == "descending"), 0.0


@action
def best_first(c: Composer, degree: Degree, key: Attribute | None = None) -> Made:
    if degree.count is None:
        yield Sort(key, degree.more, degree), 0.0


@action
def ordered(c: Composer, table: Table, sort: Sort) -> Made:
    if table.yes_no or (table.aggregates and not table.grouped):
        return
    if sort.degree and not sort.key:
        extreme = table.head.ranking
        for head, cost in rank(c, table.head.unranked(), sort.degree):
            if (best := head.ranking) and (not extreme or extreme.measure == best.measure):
                yield replace(table, order=(Order(best.measure, best.highest),)), cost
        if sort.degree.kind in ("scale", "time"):
            return
    for column, cost in _sort_keys(c, table, sort.key):
        descending = sort.descending
        if table.keys and not (column in table.keys or aggregates(column)):
            continue
        if sort.degree and not (
            not isinstance(column, Value) or c.schema.range(column.path) & c.schema.ordered
        ):
            continue
        if sort.degree and sort.degree.scale:
            measures = (
                u
                for u in sort.degree.scale.usages
                if u.relation.last_steps & column.path.last_steps
            )
            if (usage := next(measures, None)) is None:
                continue
            descending = descending == usage.entry.sense.covariant
        yield replace(table, order=(Order(column, descending),)), cost


def _sort_keys(
    c: Composer, table: Table, key: Attribute | None
) -> Iterator[tuple[Expression, float]]:
    def by_name(column: Expression) -> Expression:
        naming = c.world.paths.naming(c.reach(column.path, table.head.sorts))
        is_named = naming and isinstance(column, Value) and split(column.path)[2] == SELF
        is_named = is_named and column not in table.keys
        return Value(chain(column.path, naming.options[0])) if is_named else column

    if key is None:
        figures = [column for column in table.columns if column.function or is_computed(column)]
        figures += [table.ranking.measure] if table.ranking else []
        shown = [column for column in table.columns if column.path != SELF]
        ranked = [table.head.ranking.measure] if table.head.ranking else []
        numeric = [column for column in shown if c.schema.range(column.path) & c.schema.ordered]
        earlier = [order.column for order in table.order if order.column not in table.keys]
        likely = earlier or figures or ranked or (numeric if len(numeric) == 1 else shown)
        yield by_name((likely or table.columns)[0]), feature("table.implied_sort_key")
        return
    for found in columns_for(c, key, table.head):
        yield by_name((as_measure(c, found, table.head) or found).column), found.cost


@action
def reordered(
    c: Composer, table: Table, sort_by: Sort | None = None, key: Attribute | None = None
) -> Made:
    yield from ordered(c, table, sort_by or Sort(key, False))


@action
def narrowed_table(c: Composer, table: Table, modifier: Modifier) -> Made:
    if modifier.function is link and isinstance(other := modifier.arguments[0], Phrase):
        for made, cost in qualified(c, table.columns, other):
            yield replace(table, columns=made), cost + feature("fact.of_columns")
    if table.columns != (ITSELF,) and not table.head.named:
        for head, cost in c.apply(modifier, table.head):
            yield replace(table, head=head), cost
