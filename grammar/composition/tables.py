"""Tables: columns, grouping and order."""

from collections.abc import Iterator
from dataclasses import replace

from ...kg.rdf.terms import XSD, Iri
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Aggregate,
    Function,
    Ranking,
    Related,
    Value,
    aggregates,
    applying,
    is_computed,
    plain,
)
from ..meaning.paths import SELF, inverse
from ..meaning.trees import find
from .attributes import Found, aggregated, columns_for, is_quantity, is_single, totalled
from .composer import Composer
from .facts import qualified
from .grouping import is_amount, is_own, shape
from .links import link
from .nominals import bare_noun, noun_of
from .phrases import (
    Attribute,
    Attributes,
    Made,
    Modifier,
    Phrase,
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
    if (best := head.ranking) and best == Ranking(ITSELF, best.highest) and not bound.counted:
        # The latest of some dates is their maximum.
        table = _by_owner(c, head.unranked())
        end = Function.MAXIMUM if best.highest else Function.MINIMUM
        yield replace(table, columns=(applying(end, table.columns[0]),)), 0.0
        return
    table = _by_owner(c, head)
    ownerless = bool(head.open) and head.is_bare and not head.sorts & c.schema.nodes
    if table.columns[0].function:
        each = not is_single(c, table.head.closed)
        yield from ((made, 0.0) for made in shape(c, table, each))
    elif not bound.counted:
        yield table, feature("table.ownerless", ownerless)
        if _may_be_a_total(c, head, table):
            summed = applying(Function.SUM, table.columns[0])
            yield replace(table, columns=(summed,)), feature("guess.implied_total")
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


def _may_be_a_total(c: Composer, values: Phrase, table: Table) -> bool:
    """In "the revenue in 2023", a singular stands for many values, whose owners go unnamed."""
    owners = table.head
    is_one = values.plural or values.ranking or is_single(c, owners.closed)
    is_narrowed = owners.things.conditions and not owners.classes
    return bool(is_narrowed and not is_one and is_amount(c, table.columns[0]))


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
    """The average and the maximum; the average and the highest."""
    said = (*((first,) if isinstance(first, str) else first), last)
    yield tuple({"more": "max", "less": "min"}.get(word, word) for word in said), 0.0


@action
def columns(
    c: Composer, last: Attribute | Attributes, first: Attributes = (), loosely: str = ""
) -> Made:
    """With nothing between them (`loosely`), a noun after a figure is no key to group it by."""
    added = last if isinstance(last, tuple) else (last,)
    is_key = loosely and any(column.function for column in first) and not added[0].function
    if len(first) < _MAX_COLUMNS and added[0] not in first and not is_key:
        yield (*first, *added), 0.0


@action
def function_of_each(c: Composer, function: str | tuple[str, ...], columns: Attributes) -> Made:
    """The average price and weight."""
    functions = (function,) if isinstance(function, str) else function
    if columns[1:] and all(k.noun and not (k.function or k.formula) for k in columns):
        yield tuple(replace(k, function=Function(f)) for k in columns for f in functions), 0.0


@action
def function_of_table(c: Composer, function: str, table: Table) -> Made:
    """On average, how heavy are the books?"""
    if table.yes_no or table.grouped or table.order or is_single(c, table.head.closed):
        return
    values = [plain(k) if k.function is Function.SUM else k for k in table.columns]
    are_figures = (is_computed(k) or is_quantity(c, c.schema.range(k.path)) for k in values)
    if values and ITSELF not in values and all(are_figures) and not any(map(aggregates, values)):
        yield replace(table, columns=tuple(Aggregate(Function(function), k) for k in values)), 0.0


@action
def several_functions(c: Composer, functions: tuple[str, ...], attribute: Attribute) -> Made:
    made = [one for function in functions for one, _ in aggregated(c, function, attribute)]
    if made:
        yield tuple(made), 0.0


@action
def table(c: Composer, columns: Attributes, owner: Phrase | None = None) -> Made:
    if len(columns) == 1 and columns[0].things and not columns[0].function:
        return
    if columns[0].refers and not (owner and columns[1:]):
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
        is_total = any(
            k.column.function and not (a.function or a.formula)
            for k, a in zip(best, attributes, strict=True)
        )
        if (is_total or any(a.each for a in attributes)) and not is_single(c, owner.closed):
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
    # Nobody groups by a price: "the average weight and price" are two averages.
    by_amount = any(aggregates(k.column) and is_own(c, k.column) for k in found) and any(
        not aggregates(k.column) and is_quantity(c, k.sorts) for k in found
    )
    for shaped in shape(c, Table(head, made), owner.each):
        yield shaped, cost + feature("table.key_is_quantity", by_amount)


@action
def table_for_each(c: Composer, key: Attribute, columns: Attributes) -> Made:
    if not key.each and all(column.things and not column.function for column in columns):
        return
    if key.things:
        yield from tabulate(c, replace(key.things, each=True), columns)
    elif key.noun and not key.function and any(column.refers for column in columns):
        # The pronoun stands for each of the key's values.
        values = noun_of(c, key.noun, key.owner) if key.owner else bare_noun(c, key.noun)
        for head, cost in sorted(values, key=lambda made: made[1])[:2]:
            for made, more in tabulate(c, replace(head, each=True), columns):
                yield made, cost + more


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
def computed_for(c: Composer, attribute: Attribute, owner: Phrase) -> Made:
    """How many pages per euro does it have?"""
    if attribute.formula and not attribute.refers:
        yield from tabulate(c, owner, (attribute,))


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
def narrowed_table(c: Composer, table: Table, modifier: Modifier) -> Made:
    if modifier.function is link and isinstance(other := modifier.arguments[0], Phrase):
        for made, cost in qualified(c, table.columns, other):
            yield replace(table, columns=made), cost + feature("fact.of_columns")
    if table.columns != (ITSELF,) and not table.head.named:
        for head, cost in c.apply(modifier, table.head):
            yield replace(table, head=head), cost
