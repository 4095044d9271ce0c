"""All, only and some."""

from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    Aggregate,
    AnyOf,
    Condition,
    Function,
    OneOf,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Things,
    Value,
    binds,
)
from ..meaning.paths import SELF, inverse
from ..meaning.trees import find, substitute
from .amounts import compared_to
from .attributes import is_single
from .composer import Composer
from .conjunction import conjoin
from .links import added_by, link, negate
from .phrases import Lexeme, Made, Modifier, Phrase, Phrases, Table, is_test
from .predicates import be, not_at_all
from .registry import action
from .verbs import act, acting, in_turn

_TURNED = {Function.MAXIMUM: Function.MINIMUM, Function.MINIMUM: Function.MAXIMUM}


@action
def quantified(
    c: Composer,
    object: Phrase,
    quantifier: str,
    verb: Lexeme | None = None,
    preposition: str = "",
    passive: str = "",
) -> Made:
    """Visited all the capitals; wrote only thrillers."""
    object = replace(object, each=False, parts=())
    if is_test(object) or (quantifier == "all" and is_single(c, object.closed)):
        return
    said = (
        Modifier(act, (verb, object, preposition, not passive))
        if verb
        else Modifier(link, (object, "", True))
    )
    yield Modifier(_quantify, (said, quantifier), verb is None or verb.finite), 0.0


@action
def one_not_other(
    c: Composer,
    first: Phrase,
    second: Phrase,
    verb: Lexeme | None = None,
    preposition: str = "",
    neither: str = "",
) -> Made:
    """Bought A but not B; bought neither A nor B."""
    if first.sorts & second.sorts and not (is_test(first) or first.each or second.each):
        one, other = (
            Modifier(act, (verb, k, preposition, True)) if verb else Modifier(link, (k, "", True))
            for k in (first, second)
        )
        both = (Modifier(negate, (one,)) if neither else one, Modifier(negate, (other,)))
        yield Modifier(in_turn, both, verb is None or verb.finite), 0.0


@action
def undone(c: Composer, verb: Lexeme) -> Made:
    """Which books has nobody bought?"""
    for done, cost in acting(c, verb, "object") if not verb.finite else ():
        yield Modifier(not_at_all, (done,), True), cost


@action
def did_nothing(c: Composer, verb: Lexeme, time: Phrase | None = None) -> Made:
    """Bought nothing in 2020."""
    if not verb.vague:
        done = Modifier(act, (verb, time, "", True)) if time else next(acting(c, verb))[0]
        yield Modifier(not_at_all, (done,), verb.finite), 0.0


def _quantify(c: Composer, head: Phrase, modifier: Modifier, quantifier: str) -> Phrases:
    """Of a link that a thing has once at most, "all" and "only" say nothing more."""
    for said, cost in added_by(c, head, modifier):
        match said.things.only:
            case Related(relation, target) if not c.world.paths.is_single_valued(relation):
                if quantifier == "only" and target != ANYTHING:
                    # Where all neighbours are countries, "only countries" goes on: "that speak …".
                    is_idle = Phrase(target, 0).is_bare and not (
                        c.reach(relation, head.sorts) & ~c.world.sorts(target)
                    )
                    only = c.add(head, RelatedOnlyTo(relation, target), sorts=said.sorts)
                    yield only, cost + feature("link.only_idle", is_idle)
                elif quantifier == "all":
                    if not any(map(binds, target.conditions)):
                        target = target.plus(Related(inverse(relation.after(-1))))
                    all_of_them = c.add(head, RelatedToAll(relation, target), sorts=said.sorts)
                    yield all_of_them, cost + feature("link.to_all")


@action
def whether_all(
    c: Composer,
    subject: Phrase,
    modifier: Modifier | None = None,
    other: Phrase | None = None,
    verb: Lexeme | None = None,
    preposition: str = "",
    statement: str = "",
) -> Made:
    """Are all the books thrillers?"""
    if other:
        modifier = (
            Modifier(act, (verb, other, preposition, True)) if verb else Modifier(be, (other,))
        )
    if modifier is None or is_test(subject) or (statement and not modifier.finite):
        return
    if not is_single(c, subject.closed) and (
        head := c.bound(replace(subject, each=False, parts=()))
    ):
        for said, cost in added_by(c, head, modifier):
            yield Table(head, yes_no=True, claim=said.things), cost + feature("link.to_all")


@action
def whether_both(c: Composer, subject: Phrase, modifier: Modifier) -> Made:
    """Are A and B thrillers?"""
    if subject.parts:
        yield from whether_all(c, subject, modifier)


@action
def compared_to_some(c: Composer, operator: str, other: Phrase) -> Made:
    """More than some is more than the least of them."""
    for test, cost in compared_to(c, operator, other):
        [figure] = find(test.things.conditions[0].value, Aggregate)[-1:]
        turned = substitute(test.things, figure, Aggregate(_TURNED[figure.function]))
        yield replace(test, things=turned), cost + feature("link.to_all")


def either_way(things: Things) -> tuple[Things, ...]:
    """If the things hold one choice between two: the things with the one, and with the other."""
    choices: list[tuple[Condition, tuple[Things, ...]]] = [
        (k, tuple(Things((OneOf((term,)),)) for term in k.terms))
        for k in find(things, OneOf)
        if len(k.terms) > 1
    ]
    choices += [(either, either.options) for either in find(things, AnyOf)]
    if len(choices) != 1 or len(choices[0][1]) != 2:
        return ()
    [(choice, options)] = choices
    holder = next(k for k in find(things, Things) if choice in k.conditions)
    rest = holder.keeping(lambda condition: condition != choice)
    return tuple(substitute(things, holder, conjoin(rest, k.as_conditions)) for k in options)


def in_both(c: Composer, table: Table, *, of_values: bool) -> Table:
    """To have books of both 2010 and 2020 is to have one of each, as no book is of both years.

    With `of_values`, the same holds for a column: the genres that have such books.
    """
    [column, *others] = table.columns or (ITSELF,)
    head = table.head
    things = _with_one_of_each(c, head.things)
    is_values = isinstance(column, Value) and column.path != SELF and not (others or head.ranking)
    if things == head.things and of_values and is_values:
        values = Things((Related(inverse(column.path), head.closed),))
        if (shared := _with_one_of_each(c, values)) != values:
            return Table(Phrase(shared, c.reach(column.path, head.sorts)))
    return replace(table, head=replace(head, things=things))


def _with_one_of_each(c: Composer, things: Things) -> Things:
    conditions: list[Condition] = []
    for condition in things.conditions:
        each: tuple[Condition, ...] = ()
        if isinstance(condition, Related) and not c.world.paths.is_single_valued(
            condition.relation
        ):
            each = tuple(Related(condition.relation, k) for k in either_way(condition.target))
        conditions += each or (condition,)
    return Things(tuple(conditions), things.ranking)
