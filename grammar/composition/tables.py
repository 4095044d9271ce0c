"""Tables: columns, grouping and order."""

from collections.abc import Iterator
from dataclasses import replace

from ...kg.rdf.terms import Iri
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Among,
    Expression,
    Function,
    OneOf,
    Related,
    Things,
    Value,
    Where,
    applying,
    narrowed,
    split,
)
from ..meaning.paths import NO_PATH, SELF, chain, inverse, unchecked
from ..meaning.questions import Order
from ..meaning.trees import find
from .amounts import column_to
from .attributes import Found, aggregated, as_measure, columns_for, is_quantity
from .composer import Composer
from .conjunction import conjoin
from .degrees import rank
from .phrases import Attribute, Degree, Lexeme, Made, Modifier, Phrase, Sort, Table, Tables, is_test
from .registry import action
from .verbs import senses

Attributes = tuple[Attribute, ...]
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
    if not bound.counted:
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


def _by_owner(c: Composer, head: Phrase) -> Table:
    """Values are a column of their owners, whom a follow-up or a sort key can then refer to."""
    match head.closed.only:
        case Related(relation, owners) if not head.sorts & c.schema.nodes:
            owner = c.world.phrase(owners)
            sorts = owner.sorts & c.schema.range(relation) or owner.sorts
            return Table(
                replace(owner, sorts=sorts, distinct=head.distinct), (Value(inverse(relation)),)
            )
    paths = c.world.paths
    if (held := paths.held_number(head.sorts)) and not paths.is_named(head.sorts):
        return Table(head, (Value(held),))
    return Table(head)


def is_single(c: Composer, things: Things) -> bool:
    """Whether the things are one, as far as the wording and the counts tell."""
    if things.ranking:
        return things.ranking.count in (None, 1) and not things.ranking.per
    for condition in things.conditions:
        match condition:
            case OneOf():
                return True
            case Among(best) if is_single(c, best):
                return True
            case Related(relation, target) if c.world.paths.is_single_valued(inverse(relation)):
                if is_single(c, target):
                    return True
    return False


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
        yield from _tabulated(c, owner, best)
        for at, found in enumerate(senses):
            if found[1:] and found[1].cost < found[0].cost + _RIVAL_SENSE:
                yield from _tabulated(c, owner, [*best[:at], found[1], *best[at + 1 :]])


def _tabulated(c: Composer, owner: Phrase, found: list[Found]) -> Tables:
    head = replace(owner, each=False, asked=False, parts=())
    for one in found:
        head = replace(head, sorts=head.sorts & c.schema.domain(one.column.path) or head.sorts)
    made = tuple(dict.fromkeys(one.column for one in found))
    if len(made) > 1 or made[0].path == SELF:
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


def shape(c: Composer, table: Table, each: bool) -> Iterator[Table]:
    """Decides what the functions among the columns run over."""
    simple = [column for column in table.columns if not column.function]
    computed = [column for column in table.columns if column.function]
    if not computed or not (simple or each):
        yield table
    elif not any(c.world.paths.is_single_valued(column.path) for column in computed):
        keys = () if simple else (ITSELF,)
        yield replace(table, columns=keys + table.columns, grouped=True)
    elif len(simple) == 1 and simple[0].path != SELF:
        yield from regroup(c, replace(table, columns=tuple(computed)), simple[0])


def regroup(c: Composer, table: Table, key: Expression) -> Iterator[Table]:
    """Turns figures about all the things into figures for each value of the key."""
    if any(not Phrase(where.things, 0).is_bare for where in find(table.columns, Where)):
        return
    relation, target, onward = split(key.path)
    members, back = table.head.closed, inverse(relation if onward == SELF else key.path)
    things = Things((Related(back, members),))
    if onward == SELF:
        things = conjoin(things, target.conditions).ranked(target.ranking)
    figures = (
        applying(column.function, Value(chain(narrowed(back, members), unchecked(column.path))))
        for column in table.columns
    )
    head = Phrase(things, c.reach(key.path, table.head.sorts), plural=True)
    yield Table(head, (ITSELF, *figures), grouped=True)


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
    for computed, _ in aggregated(c, function, attribute):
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
    if found and head and not table.yes_no:
        made = tuple(dict.fromkeys((*table.columns, *(one.column for one in found))))
        if len(made) > len(table.columns):
            for shaped in shape(c, replace(table, head=head, columns=made), table.grouped):
                yield shaped, sum(one.cost for one in found)


@action
def grouped(c: Composer, table: Table, key: Attribute) -> Made:
    if not table.aggregates or key.function:
        return
    if table.grouped:
        # "Each country and the number of towns in each country" says it twice.
        members = c.world.phrase(split(table.columns[-1].path)[1])
        keys = [*columns_for(c, key, table.head), *columns_for(c, key, members)]
        if any(found.sorts & table.head.sorts for found in keys):
            yield table, feature("table.key_repeated")
        return
    head, owners = table.head, key.things
    if head.open and owners and owners.sorts & head.sorts and c.fits(owners, head.open):
        # "The neighbours for each country" are that country's.
        by_owner = Value(narrowed(inverse(head.open), owners.closed))
        freed = replace(table, head=replace(head, open=NO_PATH))
        yield from ((made, 0.0) for made in regroup(c, freed, by_owner))
        return
    for column, _, cost in columns_for(c, key, table.head):
        if column.path != SELF:
            yield from ((made, cost) for made in regroup(c, table, column))
        else:
            yield from ((made, cost) for made in shape(c, table, True))


@action
def broken_down(c: Composer, table: Table, key: Attribute) -> Made:
    """A breakdown of things counts them."""
    if table.columns == (ITSELF,) and not table.head.named:
        table = replace(table, columns=(COUNT,))
    yield from grouped(c, table, key)


@action
def grouped_by_verb(
    c: Composer, table: Table, verb: Lexeme, key: Phrase, preposition: str = "", role: str = ""
) -> Made:
    """How many writers were born in each town? With a `role`, the key is the verb's subject."""
    if not table.aggregates or table.grouped or key.named or key.each or is_test(key):
        return
    subject, complement = (key, table.head) if role else (table.head, key)
    for relation, cost, _ in senses(c, verb, subject, complement, preposition):
        column = column_to(c, inverse(relation) if role else relation, key).column
        yield from ((made, cost) for made in regroup(c, table, column))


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
        if sort.degree and not (column.function or c.schema.range(column.path) & c.schema.ordered):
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
        return Value(chain(column.path, naming.options[0])) if is_named else column

    if key is None:
        figures = [column for column in table.columns if column.function]
        shown = [column for column in table.columns if column.path != SELF]
        ranked = [table.head.ranking.measure] if table.head.ranking else []
        numeric = [column for column in shown if c.schema.range(column.path) & c.schema.ordered]
        earlier = [order.column for order in table.order]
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
    if table.columns != (ITSELF,) and not table.head.named:
        for head, cost in c.apply(modifier, table.head):
            yield replace(table, head=head), cost
