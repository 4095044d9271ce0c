"""Questions that set two things or two figures against each other, and shares of a whole."""

from collections.abc import Iterator
from dataclasses import replace

from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Elapsed,
    Expression,
    Function,
    IsA,
    Operation,
    Operator,
    Period,
    Related,
    Summary,
    Things,
    Value,
    aggregates,
    is_computed,
    narrowed,
    plain,
)
from ..meaning.paths import NO_PATH, SELF, chain, inverse
from ..schema.sorts import Sorts
from .amounts import test_against
from .attributes import columns_for, is_quantity, is_single
from .composer import Composer
from .conjunction import scoped
from .constraints import constrain
from .dates import date_part, periods_of, unit_of_time
from .degrees import scales
from .links import added_by, link, sharing
from .phrases import (
    Attribute,
    Constraint,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Phrases,
    Table,
    Tables,
    is_test,
)
from .quantifiers import either_way
from .registry import action
from .same_node import on_one_node
from .tables import listing, tabulate
from .verb_senses import senses
from .verbs import in_turn


def _one_figure(c: Composer, table: Table) -> Aggregate | None:
    """The table's result, if that is one number or date."""
    if table.yes_no or table.describes or table.grouped or len(table.columns) != 1:
        return None
    [column] = table.columns
    if isinstance(column, Aggregate):
        return column
    is_ordered = is_computed(column) or c.schema.range(column.path) & c.schema.ordered
    # Of several values, none could be picked without saying so.
    is_one = is_single(c, table.head.closed) and c.world.paths.is_mostly_single(column.path)
    if is_one and is_ordered and column.path.steps and not aggregates(column):
        return Aggregate(Function.MAXIMUM, column)
    return None


def _times(c: Composer, figure: Aggregate) -> Sorts:
    is_stored = figure.function is not Function.COUNT and isinstance(figure.of, Value)
    return c.schema.range(figure.path) & c.schema.times if is_stored and figure.path.steps else 0


@action
def contrasted(
    c: Composer, left: Table, right: Table, operation: str = Operation.GAP, period: str = ""
) -> Made:
    """The difference between the price of A and the price of B; the days between two dates."""
    first, second = _one_figure(c, left), _one_figure(c, right)
    if not (first and second) or left.meaning == right.meaning:
        return
    other, times = Summary(right.head.closed, second), (_times(c, first), _times(c, second))
    if not any(times) and not period:
        yield Table(left.head, (Arithmetic(Operation(operation), first, other),)), 0.0
    elif all(times) and (unit := unit_of_time(c, period, times[0] | times[1])):
        if operation == Operation.MINUS:
            yield Table(left.head, (Elapsed(unit, other, first),)), 0.0
        elif operation == Operation.GAP:
            yield Table(left.head, (Elapsed(unit, first, other),)), 0.0


@action
def compared_to_figure(c: Composer, operator: str, other: Table) -> Made:
    """Above the average price of the thrillers."""
    if other.aggregates and (figure := _one_figure(c, other)):
        yield from test_against(c, operator, Summary(other.head.closed, figure))


def _measured(c: Composer, owner: Phrase, key: Attribute | None) -> Tables:
    """With no key, or a key that is no quantity, things are counted."""
    if key is None:
        yield from () if owner.named else listing(c, replace(owner, counted=True))
        return
    for attribute in dict.fromkeys((key, replace(key, function=key.function or Function.COUNT))):
        yield from tabulate(c, replace(owner, each=False), (attribute,))


@action
def differing(
    c: Composer,
    left: Phrase,
    right: Phrase,
    key: Attribute | None = None,
    operation: str = Operation.MINUS,
    operator: str = ">",
) -> Made:
    """How many more books has A than B? The difference in price between A and B."""
    if is_test(left) or is_test(right) or left.parts or right.parts:
        return
    if operator == "<":
        left, right = right, left
    for first, cost in _measured(c, left, key):
        for second, more in _measured(c, right, key):
            if key is None or first.columns == second.columns:
                for table, _ in contrasted(c, first, second, operation):
                    yield table, (cost + more) / 2


@action
def exceeding(
    c: Composer,
    left: Phrase,
    right: Phrase,
    scale: Lexeme | None = None,
    verb: Lexeme | None = None,
    operator: str = ">",
    operation: str = Operation.MINUS,
    period: str = "",
) -> Made:
    """How much older is A than B? How much more does A cost than B?"""
    amount = Phrase(ANYTHING, c.schema.numbers | c.schema.durations, wildcard="amount")
    measures = list(scales(c, scale, left)) if scale else []
    if verb:
        measures = [(path, True, cost) for path, cost, _ in senses(c, verb, left, amount, "")]
    for path, covariant, cost in measures:
        if c.fit(right, path) is None or not left.sorts & right.sorts:
            continue
        first, second = (Table(one, (Value(path),)) for one in (left, right))
        if covariant != (operator == ">"):
            first, second = second, first
        is_time = c.schema.range(path) & c.schema.times
        unit = (period or Period.YEAR) if is_time else ""
        yield from ((table, cost) for table, _ in contrasted(c, first, second, operation, unit))


@action
def changed(c: Composer, table: Table, before: Phrase, after: Phrase, relative: str = "") -> Made:
    """By how much did it change between 2010 and 2020?"""
    if table.keys or table.head.ranking:
        return
    earlier, later = (min(_at(c, table, time), key=_cost, default=None) for time in (before, after))
    for made, _ in (
        contrasted(c, later[0], earlier[0], Operation.MINUS) if earlier and later else ()
    ):
        [change] = made.columns
        if isinstance(change, Arithmetic) and isinstance(change.right, Summary) and earlier:
            column = Arithmetic(Operation.PERCENT, change, change.right) if relative else change
            yield replace(made, columns=(column,)), earlier[1]


def _at(c: Composer, table: Table, time: Phrase) -> Tables:
    for head, cost in link(c, table.head, time):
        made = on_one_node(c, replace(table, head=head))
        [column, *others] = made.columns
        if isinstance(column, Value) and not others and is_quantity(c, c.schema.range(column.path)):
            # A year may have several records, such as one for each quarter.
            made = replace(made, columns=(Aggregate(Function.SUM, column),))
        yield made, cost


def _cost(scored: tuple[object, float]) -> float:
    return scored[1]


@action
def share(
    c: Composer,
    whole: Phrase | Table | None = None,
    modifier: Modifier | None = None,
    part: Phrase | None = None,
) -> Made:
    """What percentage of the books are thrillers? The share of thrillers in the total price."""
    head: Phrase | None
    if isinstance(whole, Table):
        [column, *_] = whole.columns
        is_sum = isinstance(plain(column), Value) and column.function in (None, Function.SUM)
        if not (is_sum and column.path.steps and is_quantity(c, c.schema.range(column.path))):
            return
        head, path = whole.head, column.path
        if whole.grouped or len(whole.columns) > 1:
            return
        if is_single(c, head.closed):
            # Europe's population is shared out among its countries.
            if path.length < 2 or path.is_choice:
                return
            parts = Things((Related(inverse(path.start(-1)), head.closed),))
            head, path = Phrase(parts, c.reach(path.start(-1), head.sorts)), path.after(-1)
        total = Aggregate(Function.SUM, Value(path))
    elif whole and is_quantity(c, whole.sorts):
        return
    else:
        head, total = whole or (part and _kind_of(c, part)), COUNT
    if head and head.each and part:
        return
    if not head or is_test(head) or (head.named and total == COUNT) or not (bound := c.bound(head)):
        return
    bound = replace(bound, each=False, asked=False)
    for said, cost in _parts(c, bound, modifier, part):
        if total.path.steps and said.only == Related(total.path):
            # Whatever adds to a total has such a figure, so that is no part of it.
            continue
        some = Aggregate(
            total.function or Function.COUNT, Value(chain(narrowed(SELF, said), total.path))
        )
        yield Table(bound, (Arithmetic(Operation.PERCENT, some, total),)), cost


def _kind_of(c: Composer, part: Phrase) -> Phrase | None:
    return c.bound(replace(part.classes_only(), open=NO_PATH))


def _parts(
    c: Composer, whole: Phrase, modifier: Modifier | None, part: Phrase | None
) -> Iterator[tuple[Things, float]]:
    """What sets the part apart within the whole."""
    if part and part.sorts & whole.sorts and not part.ranking:
        said = part.closed.keeping(lambda condition: condition not in whole.closed.conditions)
        yield from [(said, 0.0)] if said != ANYTHING else ()
    elif part and not part.each:
        modifier = Modifier(link, (part,))
    for phrase, cost in added_by(c, whole, modifier) if modifier else ():
        yield phrase.things, cost


@action
def among_options(c: Composer, head: Phrase, options: Phrase) -> Made:
    """Who was born first, A or B?"""
    is_choice = options.links is not None and not options.named and not options.parts
    if is_choice and head.asked and head.sorts & options.sorts and not head.is_bare:
        said = head.closed.keeping(lambda condition: not isinstance(condition, IsA))
        yield replace(c.add(options, said), asked=True, plural=False), 0.0


@action
def whether_same(
    c: Composer,
    pair: Phrase,
    attribute: Attribute | None = None,
    verb: Lexeme | None = None,
    preposition: str = "",
    period: str = "",
) -> Made:
    """Do A and B have the same genre? Were they born in the same year?"""
    if len(pair.parts) != 2 or not all(is_single(c, part.closed) for part in pair.parts):
        return
    first, second = pair.parts
    for column, cost in _respects(c, first, attribute, verb, preposition, period):
        if isinstance(column, Value):
            same: Condition = Related(
                column.path, Things((Related(inverse(column.path), second.closed),))
            )
        else:
            theirs = (
                column if isinstance(column, Aggregate) else Aggregate(Function.MAXIMUM, column)
            )
            same = Compare(column, Operator.EQUAL, Summary(second.closed, theirs))
        if column.path.steps and c.fit(second, column.path) is not None:
            yield Table(c.add(replace(first, things=scoped(first.things)), same), yes_no=True), cost


def _respects(
    c: Composer,
    head: Phrase,
    attribute: Attribute | None,
    verb: Lexeme | None,
    preposition: str,
    period: str,
) -> Iterator[tuple[Expression, float]]:
    if period:
        yield from ((k, cost) for k, _, cost in periods_of(c, head, Period(period), verb))
    elif attribute and (verb is None or verb.vague == "light"):
        yield from ((k, cost) for k, _, cost in columns_for(c, attribute, head))
    elif verb:
        kind = (
            attribute.things if attribute else Phrase(ANYTHING, c.schema.numbers, wildcard="amount")
        )
        for relation, cost, _ in senses(c, verb, head, kind, preposition) if kind else ():
            yield Value(relation), cost


@action
def whether_more(
    c: Composer, operator: str, left: Phrase, right: Phrase, key: Attribute | None = None
) -> Made:
    """Are there more books in A than in B? Are there more books than films?"""
    for table, cost in differing(c, left, right, key):
        [gap] = table.columns
        if isinstance(gap, Arithmetic) and isinstance(gap.left, Aggregate):
            is_own = key and is_single(c, table.head.closed)
            first = gap.left if is_own else Summary(table.head.closed, gap.left)
            test = Compare(first, Operator(operator), gap.right)
            yield Table(c.add(table.head, test), yes_no=True), cost


@action
def sharing_both(c: Composer, first: Attribute, second: Attribute, other: Phrase) -> Made:
    """With the same genre and publisher as A."""
    for one, _ in sharing(c, first, other):
        for two, _ in sharing(c, second, other):
            yield Modifier(in_turn, (one, two)), 0.0


@action
def sharing_period(c: Composer, verb: Lexeme, period: str, other: Phrase | Value) -> Made:
    """Born in the same year as A."""
    for attribute, _ in date_part(c, period, verb):
        yield from sharing(c, attribute, other)


@action
def shared(c: Composer, owners: Phrase | Constraint) -> Made:
    """Shared by the most books; shared by the books of A and of B, which is by each."""
    if isinstance(owners, Constraint):
        yield Modifier(constrain, (owners,), True), 0.0
    elif len(each := _each_of(owners)) > 1:
        yield Modifier(_be_shared, each, True), 0.0


def _each_of(owners: Phrase) -> tuple[Phrase, ...]:
    if owners.parts:
        return owners.parts
    return tuple(replace(owners, things=things) for things in either_way(owners.things))


def _be_shared(c: Composer, head: Phrase, *owners: Phrase) -> Phrases:
    if head.open:
        if all(c.fits(owner, head.open) for owner in owners):
            had = (Related(inverse(head.open), owner.closed) for owner in owners)
            yield replace(head, things=head.things.plus(*had), open=NO_PATH), 0.0
        return
    for route, cost in c.routes(head, owners[0])[:2]:
        had = (Related(route, owner.closed) for owner in owners)
        yield replace(head, things=head.things.plus(*had)), cost


@action
def in_common(c: Composer, pair: Phrase) -> Made:
    if len(pair.parts) == 2 and all(part.links is not None for part in pair.parts):
        yield Table(pair.parts[0], shared_with=pair.parts[1].closed), 0.0
