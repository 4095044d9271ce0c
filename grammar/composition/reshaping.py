"""Follow-ups that keep the last question's things, and change what is shown of them."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ..costs import feature
from ..meaning.nodes import (
    COUNT,
    ITSELF,
    Aggregate,
    Arithmetic,
    Converted,
    Function,
    Operation,
    Related,
    aggregates,
    applying,
    is_computed,
    plain,
    split,
)
from ..meaning.paths import Step, inverse
from .attributes import columns_for, is_quantity, is_single
from .composer import Composer
from .edits import COUNT_ALL, is_one, last_listing, last_question, replace_modifier, substituted
from .grouping import grouped, grouped_by, ungrouped
from .nominals import is_count, nth_row
from .phrases import (
    Attribute,
    Attributes,
    Made,
    Modifier,
    Phrase,
    Sort,
    Table,
)
from .registry import action
from .sorting import ordered
from .tables import listing, tabulate, widened


@action
def new_columns(c: Composer, columns: Attributes, amount: str = "", each: str = "") -> Made:
    if amount:
        columns = tuple(replace(column, function=Function.COUNT) for column in columns)
    for last in last_question(c):
        if all(a.things and not a.function for a in columns):
            return
        if any((said := a.owner or a.things) and not said.is_bare for a in columns):
            return
        heads = [(replace(last.head, each=last.grouped or bool(each)), 0.0), *c.antecedents()[1:]]
        if each and all(a.function for a in columns) and not last.aggregates:
            beside = [*widened(c, last, columns)]
            yield from beside
            if beside:
                return
        for head, cost in heads:
            own = all(
                (said := a.owner or a.things) is None or said.sorts & head.sorts for a in columns
            )
            for table, more in tabulate(c, head, columns):
                order = last.order if head is heads[0][0] and not table.aggregates else ()
                # Columns that name their own owner could be a whole question.
                standalone = any(a.owner or a.things for a in columns)
                yield (
                    replace(table, order=order, limit=last.limit),
                    cost
                    + more
                    + feature("edit.could_stand_alone", standalone)
                    + feature("edit.columns_of_others", not own),
                )


@action
def more_columns(c: Composer, columns: Attributes) -> Made:
    for last in last_listing(c):
        yield from widened(c, last, columns)


@action
def new_function(c: Composer, function: str | tuple[str, ...], added: str = "") -> Made:
    for last in last_question(c):
        wanted = (function,) if isinstance(function, str) else function
        for column in last.columns:
            if last.grouped and not last.keys and column.function is Function.COUNT and not added:
                yield Table(last.head, tuple(Aggregate(Function(f), column) for f in wanted)), 0.0
                return
            is_figure = is_computed(plain(column)) and not aggregates(plain(column))
            is_figure = is_figure or is_quantity(c, c.reach(column.path, last.head.sorts))
            if is_figure and column.function != Function.COUNT and not aggregates(plain(column)):
                made = tuple(applying(Function(f), column) for f in wanted)
                if last.keys:
                    yield replace(last, columns=last.columns * bool(added) + made), 0.0
                    return
                kept = last.columns if added and last.aggregates else last.columns[: last.grouped]
                yield Table(last.head, kept + made, last.grouped and bool(column.function)), 0.0
                return


@action
def count_them(c: Composer, modifier: Modifier | None = None) -> Made:
    for last in last_question(c):
        edits = replace_modifier(c, modifier) if modifier else [(last, 0.0)]
        for table, cost in edits:
            is_several = not (is_one(table.head) or (modifier and is_single(c, table.head.closed)))
            if is_several and (head := c.bound(table.head)):
                yield Table(head, COUNT_ALL), cost


@action
def list_them(c: Composer, word: str = "what") -> Made:
    for last in last_question(c) if word in ("what", "who", "whom") else ():
        [column, *_] = last.columns or (COUNT,)
        if isinstance(column, Arithmetic) and last.aggregates and not last.grouped:
            # After a share, the things meant are those of the part.
            if column.operation is Operation.PERCENT:
                yield Table(c.add(last.head, split(column.left.path)[1])), 0.0
        elif last.aggregates and not last.grouped:
            yield Table(last.head, (plain(column),)), 0.0
        elif not is_one(last.head):
            yield replace(last, yes_no=False, claim=None), 0.0


@action
def sort_them(c: Composer, sort: Sort | None = None, key: Attribute | None = None) -> Made:
    for last in last_listing(c):
        sort = sort or Sort(key, False)
        # In "sort them in descending order", the pronoun is what is sorted, and not the key.
        named = sort.key.things if sort.key and not sort.key.function else None
        doubt = feature("edit.sorted_by_themselves", bool(named and named.sorts & last.head.sorts))
        yield from ((table, cost + doubt) for table, cost in ordered(c, last, sort))


@action
def that_row(c: Composer, rank: int) -> Made:
    """The second one: the same columns for it alone, or all about it."""
    for last in last_question(c):
        for row, _ in nth_row(c, rank):
            if last.columns != (ITSELF,) and row.sorts & last.head.sorts and not last.grouped:
                yield Table(row, last.columns), 0.0
            else:
                yield Table(row, describes=True), 0.0


@action
def first_rows(c: Composer, number: Decimal = Decimal(1)) -> Made:
    for last in last_question(c):
        if (extreme := last.ranking or last.head.ranking) and is_count(number):
            yield substituted(c, last, extreme, replace(extreme, count=int(number))), 0.0
        elif last.order and is_count(number):
            yield replace(last, limit=int(number)), 0.0


@action
def group_them(c: Composer, key: Attribute | Attributes, added: str = "") -> Made:
    """And per publisher? The key replaces those that there were, unless it is said to be added."""
    for last in last_question(c):
        whole, keys = ungrouped(c, last)
        if not (added and keys):
            yield from grouped(c, whole, key)
        elif isinstance(key, Attribute):
            for column, _, cost in columns_for(c, key, whole.head):
                made = () if column in keys else grouped_by(c, whole, (*keys, column))
                yield from ((table, cost) for table in made)


@action
def in_other_unit(c: Composer, unit: str) -> Made:
    """And in miles? The unit is put to the columns afterwards, as in any question."""
    for last in last_question(c):
        columns = (k.of if isinstance(k, Converted) else k for k in last.columns)
        yield replace(last, columns=tuple(columns)), 0.0


@action
def ask_again(c: Composer, head: Phrase) -> Made:
    """And in which town? Another sense of the verb that was last used."""
    for last in last_question(c):
        if not head.asked or not head.is_bare:
            return
        for steps, owner in _asked_steps(c, last):
            siblings = list(c.words.siblings(steps))
            # "When?" needs no verb where the thing has one date only.
            if head.wildcard == "when" and not any(
                c.schema.range(r) & head.sorts for r in siblings
            ):
                dates = [r for r, _ in c.routes(owner, head) if r.length == 1]
                siblings = dates if len(dates) == 1 else []
            for relation in siblings:
                if c.fit(owner, relation) is not None and c.schema.range(relation) & head.sorts:
                    for table, cost in listing(c, c.related(head, inverse(relation), owner)):
                        yield (
                            table,
                            cost
                            + feature(
                                "edit.wider_sense",
                                (c.schema.range(relation) & ~head.sorts).bit_count(),
                            ),
                        )


def _asked_steps(c: Composer, last: Table) -> Iterator[tuple[Step, Phrase]]:
    if last.columns and last.columns[0].path.steps:
        yield last.columns[0].path.first, last.head
    for condition in last.head.things.conditions:
        if isinstance(condition, Related):
            yield inverse(condition.relation).first, c.world.phrase(condition.target)
