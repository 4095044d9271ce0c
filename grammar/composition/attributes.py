"""Attributes: "age", "total cost", "number of concerts", as columns of a given thing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..costs import feature
from ..language.vocabulary import additive
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    Among,
    DatePart,
    Elapsed,
    Expression,
    Function,
    IsA,
    OneOf,
    Period,
    Related,
    Things,
    Value,
    Where,
    applying,
    is_computed,
    narrowed,
)
from ..meaning.paths import SELF, Path, chain, inverse
from ..meaning.trees import find
from ..schema.sorts import Sorts
from .composer import Composer
from .phrases import Attribute, Degree, Formula, Lexeme, Made, Phrase
from .registry import action

# Of a cost that is paid in full later, this share steers the beam now.
_FORETASTE = 0.01
# These prune the search: beyond the best sense, and for longer paths where a sense fits well.
_BEAM, _GOOD_ENOUGH = 0.7, 0.5


class Found(NamedTuple):
    column: Expression
    sorts: Sorts
    cost: float


Founds = Iterator[Found]


def figure(c: Composer, column: Expression, cost: float) -> Found:
    """A computed number, which may stand wherever a quantity of the graph may."""
    return Found(column, c.schema.numbers & ~c.world.kinds.identifiers, cost)


@action
def attribute(c: Composer, noun: Lexeme | None = None, things: Phrase | None = None) -> Made:
    if things is None:
        yield Attribute(noun=noun), 0.0
    elif not (things.named or things.each or things.parts or (things.open and things.is_bare)):
        yield Attribute(things=things), 0.0


@action
def measured(c: Composer, noun: Lexeme) -> Made:
    """Beside a noun for a quantity, "count" or "value" adds nothing: "the page count"."""
    usages = tuple(u for u in noun.usages if is_quantity(c, c.schema.range(u.relation)))
    if usages := tuple(usage for usage in usages if usage.relation != SELF):
        yield Attribute(noun=replace(noun, usages=usages)), 0.0


@action
def owned(c: Composer, noun: Lexeme, owner: Phrase) -> Made:
    if not owner.open and not owner.parts and (found := noun_relations(c, noun, owner)):
        yield Attribute(noun=noun, owner=owner), min(cost for _, cost in found) * _FORETASTE


@action
def aggregated(c: Composer, function: str, attribute: Attribute) -> Made:
    if attribute.function is Function.COUNT:
        yield Attribute(formula=Formula(_of_count, (Function(function), attribute))), 0.0
    elif attribute.function is None and (
        not attribute.things or _holds_values(c, attribute.things)
    ):
        yield replace(attribute, function=Function(function)), 0.0


@action
def aggregated_count(c: Composer, function: str, attribute: Attribute) -> Made:
    """Il numero medio di libri; die Gesamtzahl der Seiten."""
    for count, _ in counted(c, attribute):
        yield from aggregated(c, function, count)


def _of_count(c: Composer, head: Phrase, function: Function, count: Attribute) -> Founds:
    """The total number of seats adds up what the graph holds. That of trains is their count."""
    for found in columns_for(c, count, head):
        if found.column.function is Function.COUNT and function is Function.SUM:
            yield found
        elif found.column.function is Function.COUNT:
            nested = Aggregate(function, found.column)
            yield figure(c, nested, found.cost + feature("amount.function_of_count"))
        else:
            yield found._replace(column=applying(function, found.column))


@action
def utmost(c: Composer, degree: Degree, attribute: Attribute) -> Made:
    senses = attribute.noun.usages if attribute.noun else ()
    is_dated = not senses or any(c.schema.range(it.relation) & c.schema.times for it in senses)
    if degree.kind == "time" and not is_dated:
        # The latest price is not the highest.
        return
    # "The highest number of rivers" is sooner a superlative of whatever has them.
    if degree.kind in ("size", "time") and degree.count is None and not attribute.function:
        yield from aggregated(c, Function.MAXIMUM if degree.more else Function.MINIMUM, attribute)


@action
def counted(c: Composer, attribute: Attribute) -> Made:
    if attribute.function is None:
        yield replace(attribute, function=Function.COUNT), 0.0


@action
def tallied(c: Composer, things: Phrase) -> Made:
    """Song counts."""
    if things.classes and not things.each:
        yield Attribute(things=things, function=Function.COUNT), 0.0


def _holds_values(c: Composer, things: Phrase | None) -> bool:
    return things is not None and bool(things.sorts & c.schema.ordered)


def noun_relations(c: Composer, noun: Lexeme, owner: Phrase) -> list[tuple[Path, float]]:
    """The noun's senses that fit the owner; failing that, those of something that it has."""
    direct = [
        (u.relation, cost) for u in noun.usages if (cost := c.fit_usage(owner, u)) is not None
    ]
    is_text = not owner.sorts & ~c.schema.texts
    if not (c.world.paths.is_named(owner.sorts) or is_text or owner.sorts & c.schema.untyped):
        direct = [(relation, cost) for relation, cost in direct if relation != SELF]
    if noun.superlative and not noun.plural and (owner.plural or not direct):
        return []
    if not direct:
        turned = ((inverse(u.relation), u.cost) for u in noun.usages if u.entry.source)
        direct = [
            (r, cost + feature("noun.turned_round"))
            for r, cost in turned
            if owner.links and c.fits(owner, r)
        ]
    if any(cost < _GOOD_ENOUGH and relation != SELF for relation, cost in direct):
        return _best(direct)
    bridged = [
        (relation, cost + usage.cost)
        for usage in noun.usages[:8]
        if usage.relation != SELF
        for relation, cost in bridged_relations(c, owner, usage.relation)
    ]
    return _best(direct + bridged)


def _best(relations: list[tuple[Path, float]]) -> list[tuple[Path, float]]:
    ranked = sorted(relations, key=lambda found: found[1])
    return [found for found in ranked[:4] if found[1] < ranked[0][1] + _BEAM]


def bridged_relations(c: Composer, owner: Phrase, relation: Path) -> Iterator[tuple[Path, float]]:
    """A town's area is never its country's, but a player's height may be on the person's row."""
    schema, paths = c.schema, c.world.paths
    holder = Phrase(ANYTHING, schema.domain(relation) & schema.nodes & ~schema.untyped)
    if not owner.sorts & schema.nodes & ~schema.untyped:
        return
    for route, cost in c.routes(owner, holder)[:1]:
        path = route.options[0].steps
        one_to_one = paths.is_one_to_one(route)
        nameless = not (paths.is_named(holder.sorts) and paths.is_named(owner.sorts))
        quantity = schema.range(relation) & schema.ordered
        if len(path) > 2 or (len(path) == 2 and path[1].inverse and not path[0].inverse):
            continue
        # What is said of a broader concept is not said of this one.
        if schema.nests(path[0]) and schema.domain(relation) & owner.sorts:
            continue
        # There and back again, "the books of a book" are that book.
        if route == inverse(relation) and paths.is_single_valued(relation):
            continue
        if one_to_one and nameless:
            yield chain(route, relation), cost * 0.3 + feature("noun.of_twin_row")
        elif _adds_up(c, owner, chain(route, relation)):
            yield chain(route, relation), cost * 0.6 + feature("guess.sum_of_parts")
        elif (
            not paths.is_named(holder.sorts)
            and len(path) == 1
            and not paths.is_single_valued(route)
        ):
            # Its records, such as one for each year.
            yield chain(route, relation), cost + feature("noun.of_linked_thing")
        elif not quantity or (
            path[0].inverse and not owner.named and not paths.is_single_valued(route)
        ):
            yield chain(route, relation), cost + feature("noun.of_linked_thing")
        elif paths.is_single_valued(route) and not owner.named:
            yield chain(route, relation), cost + feature("unexplained.quantity_of_other")


def _adds_up(c: Composer, whole: Phrase, path: Path) -> bool:
    """Whether the path leads from a place to its parts, and on to their population or area."""
    if (
        path.length < 2
        or path.is_choice
        or find(path, Where)
        or whole.sorts & ~c.world.kinds.places
    ):
        return False
    way, quantity = path.start(-1), path.after(-1)
    return (
        all(step.inverse for step in way.steps)
        and not c.schema.range(way) & ~c.world.kinds.places & ~c.schema.untyped
        and c.world.paths.is_mostly_single(inverse(way))
        and not c.world.paths.is_mostly_single(way)
        and any(quantity == c.words.quantity(k, c.schema, c.schema.range(way)) for k in additive())
    )


def totalled(c: Composer, head: Phrase, path: Path) -> Expression:
    """The value at the path or, for a whole that has none of its own, the total of its parts."""
    return Aggregate(Function.SUM, Value(path)) if _adds_up(c, head, path) else Value(path)


def age_of(c: Composer, head: Phrase, born: Path) -> Elapsed:
    """Those who have died have the age that they reached."""
    deaths = (usage.relation for usage in c.words.of_concept("death", "verbs") if usage.is_sure)
    ends = (k for k in deaths if c.schema.follow(k, head.sorts) & c.schema.times and k != born)
    end = min(ends, key=lambda k: not c.schema.range(k) & c.schema.dates, default=None)
    return Elapsed(Period.YEAR, Value(born), Value(end) if end else None, ongoing=bool(end))


def columns_for(c: Composer, attribute: Attribute, head: Phrase) -> list[Found]:
    found = sorted(_plain_columns(c, attribute, head), key=lambda found: found.cost)[:4]
    if attribute.function is None:
        return found
    return [made for one in found for made in with_function(c, one, attribute, head)]


def with_function(c: Composer, found: Found, attribute: Attribute, head: Phrase) -> Iterator[Found]:
    column, sorts, cost = found
    if attribute.function is Function.COUNT:
        # The "number of inhabitants" is a value that the graph already holds.
        is_figure = is_computed(column) and not isinstance(column, DatePart)
        if is_figure or (
            is_quantity(c, sorts) and not (attribute.things and attribute.things.distinct)
        ):
            yield found
        else:
            # Of what a thing has one of at most, nobody asks how many it has.
            idle = head.named and c.world.paths.is_single_valued(column.path)
            yield Found(
                applying(Function.COUNT, column),
                sorts,
                cost + feature("amount.counted_column") + feature("amount.count_of_one", idle),
            )
    elif (measured := as_measure(c, found, head)) and not (
        attribute.function in (Function.SUM, Function.AVERAGE)
        and measured.sorts & (c.world.kinds.identifiers | c.schema.dates)
    ):
        yield measured._replace(column=applying(attribute.function, measured.column))


def is_quantity(c: Composer, sorts: Sorts) -> bool:
    return bool(sorts & c.schema.numbers & ~c.world.kinds.identifiers)


def sole_quantity(c: Composer, head: Phrase) -> Expression | None:
    steps = c.world.paths.quantities(head.sorts)
    steps = [step for step in steps if is_quantity(c, c.schema.values_of(step.property))]
    return Value(Path.of(steps[0])) if len(steps) == 1 and not head.wildcard else None


def as_measure(c: Composer, found: Found, head: Phrase) -> Found | None:
    column = found.column
    if found.sorts & c.schema.ordered or is_computed(column):
        return found
    if column.path != SELF and (held := c.world.paths.held_number(found.sorts)):
        longer = Value(chain(column.path, held))
        return Found(longer, c.schema.range(held), found.cost)
    return None


def _plain_columns(c: Composer, attribute: Attribute, head: Phrase) -> Iterator[Found]:
    noun, owner = attribute.noun, attribute.owner
    if attribute.formula:
        yield from attribute.formula.function(c, head, *attribute.formula.arguments)
    elif noun is None:
        assert attribute.things is not None
        yield from _linked_columns(c, attribute.things, head)
    elif owner is None or is_same(owner, head):
        for relation, cost in noun_relations(c, noun, owner or head):
            if (
                relation.length == 2
                and relation.steps[:1] == inverse(relation).steps[:1]
                and (c.schema.nests(relation.first))
            ):
                # A column could not leave the thing itself out of its siblings.
                continue
            yield Found(totalled(c, owner or head, relation), c.reach(relation, head.sorts), cost)
    else:
        for route, route_cost in c.routes(head, owner):
            for relation, cost in noun_relations(c, noun, owner):
                column = Value(chain(narrowed(route, _target(c, route, head, owner)), relation))
                yield Found(column, c.reach(relation, owner.sorts), route_cost + cost)


def is_same(phrase: Phrase, head: Phrase) -> bool:
    """Whether the phrase only names the head again."""
    said = set(head.closed.conditions)
    covered = not head.sorts & ~phrase.sorts and phrase.is_bare and not phrase.open
    repeats = said >= set(phrase.closed.conditions) and phrase.ranking in (None, head.ranking)
    return bool(phrase.sorts & head.sorts) and (covered or repeats)


def _linked_columns(c: Composer, things: Phrase, head: Phrase) -> Iterator[Found]:
    if is_same(things, head):
        yield Found(ITSELF, head.sorts, 0.0)
    elif things.open and (cost := c.fit(head, things.open)) is not None:
        yield Found(Value(narrowed(things.open, things.things)), things.sorts, cost)
    else:
        for route, cost in c.routes(head, things):
            yield Found(Value(narrowed(route, _target(c, route, head, things))), things.sorts, cost)


def _target(c: Composer, route: Path, head: Phrase, things: Phrase) -> Things:
    """The things, without a class that the route already makes sure of."""
    if things.open and things.is_reached_by(route) and not things.ranking:
        return things.things
    if c.reach(route, head.sorts) & ~things.sorts or things.ranking:
        return things.closed
    return things.keeping(lambda condition: not isinstance(condition, IsA)).closed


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
