"""The order of a table's rows."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Aggregate,
    Compare,
    Expression,
    Function,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    aggregates,
    is_computed,
    split,
)
from ..meaning.paths import SELF, Path, chain
from ..meaning.questions import Order
from .amounts import compared_to
from .attributes import as_measure, columns_for, is_single
from .composer import Composer
from .constraints import put_test
from .counts import THE_COUNT, counts_in
from .degrees import rank
from .grouping import is_amount, is_own, regroup
from .nominals import is_count
from .phrases import Attribute, Degree, Made, Phrase, Sort, Table, Tables
from .registry import action
from .tables import listing

_MOST_EXAMPLES = 50
# Of more quantities than this, the choices would hardly hold the one that is meant.
_MOST_MEASURES = 3


@action
def sort(c: Composer, key: Attribute | None = None, direction: str = "ascending") -> Made:
    descending, alphabetical = direction in ("descending", "z_to_a"), "_to_" in direction
    yield Sort(key, descending, alphabetical=alphabetical), 0.0


@action
def then_by(c: Composer, first: Sort, key: Attribute, direction: str = "ascending") -> Made:
    """Sorted by genre, and then by price descending."""
    if first.key and not first.then and first.key != key:
        yield replace(first, then=next(sort(c, key, direction))[0]), 0.0


@action
def best_first(c: Composer, degree: Degree, key: Attribute | None = None) -> Made:
    if degree.count is None:
        yield Sort(key, degree.more, degree), 0.0


@action
def ordered(c: Composer, table: Table, sort: Sort) -> Made:
    if table.yes_no or (table.aggregates and not table.grouped):
        return
    for made, cost in _by_one_key(c, table, sort):
        if not sort.then:
            yield made, cost
        for further, more in _by_one_key(c, made, sort.then) if sort.then else ():
            yield replace(further, order=made.order + further.order), cost + more


def _by_one_key(c: Composer, table: Table, sort: Sort) -> Tables:
    if sort.degree and not sort.key:
        extreme = table.head.ranking
        for head, cost in rank(c, table.head.unranked(), sort.degree):
            if (best := head.ranking) and (not extreme or extreme.measure == best.measure):
                # "With their populations, largest first" is sorted by what it shows.
                shown = [column for column in table.columns if is_amount(c, column)]
                doubt = feature("table.sort_key_unshown", bool(shown) and best.measure not in shown)
                yield replace(table, order=(Order(best.measure, best.highest),)), cost + doubt
        if sort.degree.kind in ("scale", "time"):
            return
    for column, cost in _sort_keys(c, table, sort):
        descending = sort.descending
        if table.keys and not (column in table.keys or aggregates(column)):
            continue
        if aggregates(column) and not table.aggregates and is_own(c, column):
            yield from _groups_in_order(c, table, column, descending, cost)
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


def _groups_in_order(
    c: Composer, table: Table, figure: Expression, descending: bool, cost: float
) -> Tables:
    """The genres of the books, sorted by the number of books: the figure is each genre's."""
    if len(table.columns) == 1 and table.columns[0].path != SELF:
        for made in regroup(c, replace(table, columns=(figure,)), table.columns[0]):
            yield replace(made, order=(Order(made.columns[-1], descending),)), cost


def _sort_keys(c: Composer, table: Table, sort: Sort) -> Iterator[tuple[Expression, float]]:
    def by_name(column: Expression) -> Expression:
        naming = c.world.paths.naming(c.reach(column.path, table.head.sorts))
        is_named = naming and isinstance(column, Value) and split(column.path)[2] == SELF
        is_named = is_named and column not in table.keys
        return Value(chain(column.path, naming.options[0])) if is_named else column

    key = sort.key
    if key == THE_COUNT and (counts := counts_in(table)):
        yield counts[0], 0.0
        return
    if key is None and sort.alphabetical:
        worded = c.schema.texts | c.schema.nodes
        for column in (*table.keys, *table.columns):
            if isinstance(column, Value) and c.reach(column.path, table.head.sorts) & worded:
                yield by_name(column), feature("table.implied_sort_key")
                return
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
def first_few(c: Composer, number: Decimal, table: Table) -> Made:
    """The top three books, sorted by price in descending order."""
    if is_count(number) and table.order and table.order[0].descending and not table.limit:
        yield replace(table, limit=int(number)), 0.0


@action
def best_values(c: Composer, degree: Degree, table: Table) -> Made:
    """The three highest prices; the second latest date."""
    [column, *others] = table.columns or (None,)
    if others or not isinstance(column, Value) or table.head.ranking or not degree.count:
        return
    measured = {"size": c.schema.ordered, "time": c.schema.times}.get(degree.kind, 0)
    is_measure = column.path != SELF and c.schema.range(column.path) & measured
    if is_measure and not is_single(c, table.head.closed) and (head := c.bound(table.head)):
        best = Ranking(column, degree.more, degree.count, degree.skip)
        yield replace(table, head=head.ranked(best)), 0.0


@action
def any_few(c: Composer, number: Decimal, head: Phrase) -> Made:
    """Name three books."""
    if 1 < number <= _MOST_EXAMPLES and is_count(number) and not (head.ranking or head.named):
        yield from ((replace(made, limit=int(number)), cost) for made, cost in listing(c, head))


@action
def top_few(c: Composer, number: Decimal, head: Phrase) -> Made:
    """The top ten cities, by whichever of their quantities."""
    if not is_count(number) or head.ranking or head.named or not head.classes:
        return
    measures = (Value(Path.of(step)) for step in c.world.paths.quantities(head.sorts))
    amounts = [measure for measure in measures if is_amount(c, measure)]
    for measure in amounts if len(amounts) <= _MOST_MEASURES else ():
        doubt = feature("unexplained.measure", len(amounts) > 1) + feature("degree.sole_quantity")
        yield c.add(head, Ranking(measure, True, int(number))), doubt


@action
def next_best(c: Composer, head: Phrase, other: Phrase) -> Made:
    """The largest city after Paris."""
    best = head.ranking
    if best and head.sorts & other.sorts and not c.schema.range(best.measure.path) & c.schema.times:
        for test, _ in compared_to(c, "<" if best.highest else ">", other):
            yield from ((c.add(head, *k), 0.0) for k in put_test(c, test, best.measure, head))


@action
def place_in_order(c: Composer, subject: Phrase, key: Attribute, word: str = "where") -> Made:
    """Where does Peru rank by area? That is how many of its kind have at least as much."""
    kind = subject.named and word in ("where", "what") and c.bound(Phrase(ANYTHING, subject.sorts))
    for found in columns_for(c, key, subject) if kind else ():
        if kind and is_amount(c, found.column):
            own = Summary(subject.closed, Aggregate(Function.MAXIMUM, found.column))
            test = Things((Compare(ITSELF, Operator.AT_LEAST, own),))
            yield Table(c.add(kind, Related(found.column.path, test)), (COUNT,)), found.cost


@action
def league_table(c: Composer, table: Table, key: Attribute) -> Made:
    """To rank things is to put the greatest first."""
    for made, cost in ordered(c, table, Sort(key, True)):
        yield made, cost + feature("table.ranked_downward")
