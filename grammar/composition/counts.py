"""Counts that do not say what they count: "and their number", "twice", "most often"."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    Compare,
    Expression,
    Function,
    Operator,
    Related,
    Value,
    applying,
    narrowed,
)
from ..meaning.paths import SELF
from .amounts import compared
from .attributes import Found, Founds, figure, is_quantity, is_single
from .composer import Composer
from .conjunction import after_first_step
from .constraints import constrain_column, reaching
from .links import added_by
from .phrases import (
    Attribute,
    Constraint,
    Degree,
    Formula,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Phrases,
    Table,
)
from .registry import action
from .verbs import act, acting


@action
def bare_count(c: Composer) -> Made:
    yield THE_COUNT, 0.0


def _the_count(c: Composer, head: Phrase) -> Founds:
    """The count that was last spoken of; that of the things that have each value; or their own."""
    last, links = c.last, [k for k in head.closed.conditions if isinstance(k, Related)]
    if last and last.head.things == head.things and (spoken := counts_in(last)):
        yield figure(c, spoken[0], 0.0)
    elif links and not head.sorts & c.schema.nodes:
        holders = Value(narrowed(links[0].relation, links[0].target))
        yield figure(c, applying(Function.COUNT, holders), 0.0)
    elif not is_single(c, head.closed):
        yield figure(c, COUNT, 0.0)


THE_COUNT = Attribute(formula=Formula(_the_count, ()), refers=True)


def counts_in(table: Table) -> list[Expression]:
    """Those that it shows, ranks by or tests."""
    rankings = (table.ranking, table.head.ranking)
    tests = (k for k in table.head.things.conditions if isinstance(k, Compare))
    measures = (*table.columns, *(k.measure for k in rankings if k), *(k.measure for k in tests))
    return [measure for measure in measures if measure.function is Function.COUNT]


def without_empty(c: Composer, table: Table) -> Iterator[tuple[Table, float]]:
    """A rival reading that leaves out the things whose count is 0, as many people mean it."""
    head, best = table.head, table.head.ranking
    if table.keys or table.yes_no or head.named:
        return
    counts = [
        (k, "beside" if table.columns[2:] else "each") for k in table.columns if table.grouped
    ]
    counts += [(best.measure, "fewest")] if best and not best.highest else []
    for test in head.things.conditions:
        if isinstance(test, Compare) and test.operator in (Operator.LESS, Operator.AT_MOST):
            counts.append((test.measure, "fewer"))
    said = {k.relation.start(1) for k in head.closed.conditions if isinstance(k, Related)}
    for count, use in counts:
        is_link = count.function is Function.COUNT and count.path != SELF
        if is_link and count.path.start(1) not in said:
            found = replace(table, head=c.add(head, reaching(count)))
            yield found, feature("table.without_empty") + feature(f"table.without_empty_{use}")
            return


@action
def times(c: Composer, test: Phrase | Degree | str, operator: str = "") -> Made:
    """Three times; at most once; most often."""
    if isinstance(test, str):
        number = test.lstrip("<=>")
        yield from compared(c, Decimal(number), operator or test.removesuffix(number))
    elif isinstance(test, Phrase):
        yield test, 0.0
    elif test.kind in ("frequency", "count", "size"):
        yield replace(test, kind="count"), 0.0


@action
def frequency(c: Composer, test: Degree) -> Made:
    if test.kind == "frequency":
        yield from times(c, test)


@action
def repeatedly(
    c: Composer,
    times: Phrase | Degree,
    verb: Lexeme | None = None,
    said: Modifier | None = None,
    time: Phrase | None = None,
) -> Made:
    """Won twice; was bought by Ann most often."""
    if verb and time:
        said, verb = Modifier(act, (verb, time, "", True), verb.finite), None
    for modifier, cost in acting(c, verb) if verb else [(said, 0.0)] if said else []:
        yield Modifier(_so_often, (modifier, times), modifier.finite), cost


def _so_often(c: Composer, head: Phrase, said: Modifier, times: Phrase | Degree) -> Phrases:
    constraint = (
        Constraint(Attribute(), test=times, counting=True)
        if isinstance(times, Phrase)
        else Constraint(Attribute(), degree=times, counting=True)
    )
    for found in _occasions(c, head, said):
        yield from constrain_column(c, head, constraint, found)


def _occasions(c: Composer, head: Phrase, said: Modifier) -> Founds:
    """The records that link the two, so that two sales to one buyer count as two."""
    for phrase, cost in added_by(c, head, said):
        link = phrase.things.only
        if not isinstance(link, Related) or not link.relation.steps:
            continue
        way, target = link.relation, link.target
        is_held = target == ANYTHING and is_quantity(c, c.schema.range(way))
        if not (is_held or way.is_choice or c.world.paths.is_single_valued(way.start(1))):
            way, target = way.start(1), after_first_step(link)
        yield Found(Value(narrowed(way, target)), c.reach(way, head.sorts), cost)


@action
def how_often_back(c: Composer, verb: Lexeme) -> Made:
    """The number of times that it was sold."""
    yield (
        Attribute(formula=Formula(_times_done, (verb,)), function=Function.COUNT, refers=True),
        0.0,
    )


def _times_done(c: Composer, head: Phrase, verb: Lexeme) -> Founds:
    for modifier, cost in acting(c, verb):
        yield from (k._replace(cost=k.cost + cost) for k in _occasions(c, head, modifier))
