"""Groups: figures for each value of one or more keys, and the best of each group."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Aggregate,
    AnyOf,
    DatePart,
    Expression,
    Function,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    Where,
    aggregates,
    applying,
    binds,
    narrowed,
    plain,
    split,
)
from ..meaning.paths import NO_PATH, SELF, chain, inverse, unchecked
from ..meaning.questions import Order
from ..meaning.trees import find, rewrite
from .amounts import column_to
from .attributes import Found, columns_for, is_quantity, is_single
from .composer import Composer
from .conjunction import conjoin
from .phrases import Attribute, Attributes, Lexeme, Made, Phrase, Table, Tables, is_test
from .registry import action
from .verb_senses import senses

_MOST_KEYS = 4


def shape(c: Composer, table: Table, each: bool) -> Iterator[Table]:
    """Decides what the aggregates and the superlatives among the columns run over."""
    simple = [column for column in table.columns if not aggregates(column)]
    figures = tuple(column for column in table.columns if aggregates(column))
    if not is_single(c, table.head.closed) and any(split(k.path)[1].ranking for k in simple):
        yield from _best_beside_each(c, table)
    elif not figures or not (simple or each):
        yield table
    elif not any(is_own(c, column) for column in figures):
        keys = () if simple else (ITSELF,)
        yield replace(table, columns=keys + table.columns, grouped=True)
    elif 0 < len(simple) <= _MOST_KEYS and all(key.path != SELF for key in simple):
        yield from regroup(c, replace(table, columns=figures), *simple)


def is_own(c: Composer, figure: Expression) -> bool:
    """Whether a thing has just one value to aggregate, so that the figure must be about many."""
    is_nested = isinstance(figure, Aggregate) and isinstance(figure.of, Aggregate)
    return is_nested or c.world.paths.is_single_valued(figure.path)


def is_amount(c: Composer, column: Expression) -> bool:
    """Whether its values are numbers that can be added up."""
    if not isinstance(column, Value) or column.path == SELF or column.path in c.world.kinds.ages:
        return False
    return is_quantity(c, c.schema.range(column.path))


def regroup(c: Composer, table: Table, key: Expression, *others: Expression) -> Iterator[Table]:
    """Turns figures about all the things into figures for each value of the keys.

    The values of one plain key become the table's things, so that follow-ups can speak of them.
    """
    is_plain = all(
        isinstance(column, Aggregate) and isinstance(column.of, Value) for column in table.columns
    ) and all(Phrase(where.things, 0).is_bare for where in find(table.columns, Where))
    is_flag = c.schema.range(key.path) & c.schema.flags
    if others or is_flag or not (is_plain and isinstance(key, Value)):
        keys = (key, *others)
        order = tuple(Order(one) for one in keys if isinstance(one, DatePart))
        if not find(table.columns, Summary) and (head := c.bound(table.head)):
            yield replace(table, head=head, keys=keys, grouped=True, order=order)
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


def ungrouped(c: Composer, table: Table) -> tuple[Table, tuple[Expression, ...]]:
    """The table as it was before it was grouped, and its keys."""
    if table.keys:
        return Table(table.head, table.columns), table.keys
    if (best := table.head.ranking) and best.per:
        columns = tuple(column for column in table.columns if column not in best.per)
        return Table(table.head.ranked(replace(best, per=())), columns), best.per
    figures = [column for column in table.columns if isinstance(column, Aggregate)]
    ways = {split(figure.path)[:2] for figure in figures}
    if not table.grouped or len(ways) != 1 or len(figures) != len(table.columns) - 1:
        return table, ()
    [(way, members)] = ways
    groups = table.head.closed.keeping(lambda k: k != Related(way, members))
    head = c.world.phrase(
        members.plus(*[Related(inverse(way))] * (not any(map(binds, members.conditions))))
    )
    own = tuple(Aggregate(figure.function, Value(split(figure.path)[2])) for figure in figures)
    return Table(head, own), (Value(narrowed(inverse(way), groups)),)


def _best_of_each(c: Composer, table: Table, keys: tuple[Expression, ...]) -> Iterator[Table]:
    best = table.head.ranking
    if best and not best.per and not table.head.open and all(key.path != SELF for key in keys):
        head = replace(table.head.ranked(replace(best, per=keys)), plural=True)
        yield replace(table, head=head, columns=tuple(dict.fromkeys((*keys, *table.columns))))
    elif _is_both_ends(table.head) and all(_is_sole(c, key) for key in keys):
        things = rewrite(
            table.head.things, lambda k: replace(k, per=keys) if isinstance(k, Ranking) else None
        )
        head = replace(table.head, things=things)
        yield replace(table, head=head, columns=tuple(dict.fromkeys((*keys, *table.columns))))


def _is_both_ends(head: Phrase) -> bool:
    options = [k for k in head.things.conditions if isinstance(k, AnyOf)]
    return (
        len(options) == 1 and len(find(options[0], Ranking)) == len(find(head.things, Ranking)) == 2
    )


def _is_sole(c: Composer, key: Expression) -> bool:
    """Where a thing is in several groups, its row would not tell in which of them it won."""
    return key.path != SELF and c.world.paths.is_single_valued(key.path)


def _best_beside_each(c: Composer, table: Table) -> Iterator[Table]:
    """In "the publishers and their cheapest book", the books are ranked, each publisher's apart."""
    ranked = {split(k.path)[:2] for k in table.columns if split(k.path)[1].ranking}
    if len(ranked) > 1 or not all(isinstance(column, Value) for column in table.columns):
        return
    [(way, best)] = ranked
    key = narrowed(inverse(way), table.head.closed)
    # Other columns of the group would not be tied to the group that a thing won in.
    if way.length != 1 and not c.world.paths.is_single_valued(key) and len(table.columns) > 2:
        return
    columns = [
        Value(split(k.path)[2] if split(k.path)[1] == best else chain(key, k.path))
        for k in table.columns
    ]
    if all(split(k.path)[1] == best for k in table.columns):
        columns.insert(0, Value(key))
    if best.ranking and not best.ranking.per:
        things = conjoin(best, [Related(inverse(way))] * (not any(map(binds, best.conditions))))
        head = c.world.phrase(things.ranked(replace(best.ranking, per=(Value(key),))))
        yield Table(head, tuple(columns))


def _keys(c: Composer, key: Attribute, head: Phrase) -> Iterator[Found]:
    """Nobody groups by a price. "Per page" divides."""
    for found in columns_for(c, key, head):
        is_amount = isinstance(found.column, Value) and is_quantity(c, found.sorts)
        yield found._replace(cost=found.cost + feature("table.key_is_quantity", is_amount))


def grouped_by(c: Composer, table: Table, keys: tuple[Expression, ...]) -> Iterator[Table]:
    """`table` has figures about all its things, or the best of them all."""
    if not table.aggregates:
        yield from _best_of_each(c, table, keys)
    elif len(keys) == 1 and keys[0].path == SELF:
        yield from shape(c, table, True)
    elif len(keys) == 1 and (averaged := _of_counts(c, table, keys[0])):
        yield averaged
    elif all(key.path != SELF for key in keys):
        yield from regroup(c, table, *keys)


def _of_counts(c: Composer, table: Table, key: Expression) -> Table | None:
    """The average number of books per author is one figure, about the authors."""
    functions = [k.function for k in table.columns if plain(k) == COUNT]
    if len(functions) < len(table.columns) or not isinstance(key, Value):
        return None
    way, kind, onward = split(key.path)
    count = Aggregate(
        Function.COUNT, Value(narrowed(inverse(unchecked(key.path)), table.head.closed))
    )
    groups = Phrase(kind if onward == SELF else ANYTHING, c.reach(key.path, table.head.sorts))
    head = c.bound(groups) or c.add(groups, Related(inverse(way)))
    return Table(head, tuple(Aggregate(function, count) for function in functions if function))


@action
def keys(c: Composer, first: Attribute | Attributes, last: Attribute) -> Made:
    """Per genre and publisher."""
    known = first if isinstance(first, tuple) else (first,)
    if len(known) < _MOST_KEYS and last not in known and not last.function:
        yield (*known, last), 0.0


@action
def grouped(c: Composer, table: Table, key: Attribute | Attributes) -> Made:
    several = key if isinstance(key, tuple) else (key,)
    if table.yes_no or table.keys or any(one.function for one in several):
        return
    if isinstance(key, Attribute) and (found := list(_grouped_already(c, table, key))):
        yield from found
    elif table.columns == (ITSELF,) and not (table.head.ranking or _is_both_ends(table.head)):
        yield from _implied_counts(c, table, key)
    elif not table.head.ranking and all(is_amount(c, column) for column in table.columns):
        yield from _implied_figures(c, table, key)
    elif not table.grouped and (
        table.aggregates or table.head.ranking or _is_both_ends(table.head)
    ):
        senses_of_keys = [list(_keys(c, one, table.head))[: 4 // len(several)] for one in several]
        for chosen in product(*senses_of_keys):
            columns = tuple(dict.fromkeys(one.column for one in chosen))
            cost = sum(one.cost for one in chosen) / len(chosen) ** 0.5
            if len(columns) == len(several):
                made = grouped_by(c, table, columns)
                yield from ((_with_empty_groups(c, one, several[0]), cost) for one in made)


def _implied_counts(c: Composer, table: Table, key: Attribute | Attributes) -> Tables:
    """ "The orders per month" are sooner counted than listed, unlike those "of each month"."""
    is_each = isinstance(key, Attribute) and key.each
    if table.head.classes and not (is_each or table.head.named or table.order or table.limit):
        for made, cost in grouped(c, replace(table, columns=(COUNT,)), key):
            if made.keys or made.head.sorts != table.head.sorts:
                yield made, cost + feature("guess.implied_count")


def _implied_figures(c: Composer, table: Table, key: Attribute | Attributes) -> Tables:
    """In "the revenue by country", no word says whether the values are added up or averaged."""
    is_itself = isinstance(key, Attribute) and key.things and key.things.sorts & table.head.sorts
    if is_itself or not table.columns or is_single(c, table.head.closed):
        return
    for function, name in ((Function.SUM, "total"), (Function.AVERAGE, "average")):
        figures = tuple(applying(function, column) for column in table.columns)
        for made, cost in grouped(c, replace(table, columns=figures), key):
            # A group of one thing needs no figure.
            if not any(
                c.world.paths.is_single_valued(k.path) for k in made.columns[1:] if not made.keys
            ):
                yield made, cost + feature(f"guess.implied_{name}")


def _with_empty_groups(c: Composer, table: Table, key: Attribute) -> Table:
    """In a count "for each publisher", one with no books has 0. A count "per" lists those found."""
    counts = table.grouped and all(k.function is Function.COUNT for k in table.columns[1:])
    names_class = key.things or (key.noun and key.noun.names_class)
    if key.each and counts and names_class and not table.keys:
        link = Related(*split(table.columns[-1].path)[:2])
        head = c.bound(table.head.keeping(lambda condition: condition != link))
        return replace(table, head=head or table.head)
    return table


@action
def for_each(c: Composer, key: Attribute) -> Made:
    yield replace(key, each=True), 0.0


def _grouped_already(c: Composer, table: Table, key: Attribute) -> Tables:
    head, owners = table.head, key.things
    if table.grouped:
        # "Each country and the number of towns in each country" says it twice.
        members = c.world.phrase(split(table.columns[-1].path)[1])
        keys = [*columns_for(c, key, head), *columns_for(c, key, members)]
        if any(found.sorts & head.sorts for found in keys):
            yield table, feature("table.key_repeated")
    elif table.aggregates and head.open and owners and owners.sorts & head.sorts:
        # "The neighbours for each country" are that country's.
        by_owner = Value(narrowed(inverse(head.open), owners.closed))
        freed = replace(table, head=replace(head, open=NO_PATH))
        if c.fits(owners, head.open):
            yield from ((made, 0.0) for made in regroup(c, freed, by_owner))


@action
def tally(c: Composer, key: Attribute, things: Phrase) -> Made:
    """The genres, and how many books have each."""
    if not (things.named or things.ranking or is_test(things)) and (head := c.bound(things)):
        yield from grouped(c, Table(head, (COUNT,)), key)


@action
def broken_down(c: Composer, table: Table, key: Attribute | Attributes) -> Made:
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
    found = senses(c, verb, subject, complement, preposition)
    if not found and verb.vague != "unknown":
        doubt = feature("verb.light" if verb.vague else "guess.verb_as_link")
        for made, cost in grouped(c, table, Attribute(things=key, each=True)):
            yield made, cost + doubt
    for relation, cost, _ in found:
        column = column_to(c, inverse(relation) if role else relation, key).column
        yield from ((made, cost) for made in regroup(c, table, column))
