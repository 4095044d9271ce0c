"""Other things that can be said of a noun, and the ways to join such sayings."""

from dataclasses import replace
from decimal import Decimal

from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    AnyOf,
    Compare,
    Not,
    OneOf,
    Operator,
    Related,
    Value,
)
from ..meaning.paths import SELF, Path, inverse
from ..meaning.trees import find
from .amounts import column_to, compared
from .attributes import columns_for, noun_relations, sole_quantity
from .composer import Composer
from .conjunction import scoped
from .constraints import constrain, constrain_column, put_test
from .dates import ages
from .facts import sole_measure
from .gaps import is_absence
from .links import added_by, link, negate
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
    is_test,
)
from .registry import action
from .verbs import act, in_turn


@action
def identity(c: Composer, other: Phrase, negated: str = "") -> Made:
    if not other.each:
        modifier = Modifier(be, (other,), True)
        yield Modifier(negate, (modifier,), True) if negated else modifier, 0.0


@action
def role_for(c: Composer, noun: Lexeme, owners: Constraint) -> Made:
    """Is a language of the most countries."""
    if owners.attribute.things and not owners.attribute.function:
        yield Modifier(_serve, (noun, owners), True), 0.0


def _serve(c: Composer, head: Phrase, noun: Lexeme, owners: Constraint) -> Phrases:
    things = owners.attribute.things
    assert things is not None
    for relation, cost in noun_relations(c, noun, things):
        if relation != SELF and c.fits(head, inverse(relation)):
            found = column_to(c, inverse(relation), things)._replace(cost=cost)
            yield from constrain_column(c, head, owners, found)


def be(c: Composer, head: Phrase, other: Phrase) -> Phrases:
    shared = head.sorts & other.sorts
    if other.named:
        # "Is French", "are female": a value said of the head.
        if not shared & ~c.schema.untyped and not head.wildcard:
            yield from link(c, head, other)
    elif head.wildcard and head.things == ANYTHING:
        if shared and head.wildcard not in ("where", "when"):
            yield replace(other, asked=True), 0.0
        elif head.wildcard == "who" and other.sorts & c.schema.nodes & ~c.world.kinds.places:
            yield replace(other, asked=True), feature("be.who_for_thing")
        elif head.wildcard == "who" and _holds_texts(c, other):
            yield replace(other, asked=True), feature("be.who_for_text")
        elif shared and head.wildcard == "when":
            yield other, feature("be.when")
        elif shared and not other.open and (other.ranking or not other.classes):
            # "Where is her birthplace?" and "the highest point of Peru" are answered by naming it.
            yield (
                other,
                feature("be.where") + feature("be.where_unnamed", not find(other.things, OneOf)),
            )
    elif shared and not is_test(other):
        things = other.closed if head.is_bare else scoped(other.closed)
        yield c.add(head, things, sorts=shared), 0.0
    elif other.open and other.is_bare and c.fit(head, inverse(other.open)) is not None:
        yield c.add(head, Related(inverse(other.open))), feature("be.role")
    elif not other.open and not head.wildcard:
        # Two rows of two tables can be one person.
        for route, cost in c.routes(head, other)[:1]:
            if c.world.paths.is_one_to_one(route) and not c.world.paths.is_named(other.sorts):
                yield c.related(head, route, other), cost


def _holds_texts(c: Composer, phrase: Phrase) -> bool:
    """A table may hold a founder as a mere name."""
    return not phrase.open and not phrase.sorts & ~c.schema.texts


@action
def most_done(c: Composer, degree: Degree, verb: Lexeme) -> Made:
    """The most cited paper: the one that the most things cite."""
    if degree.kind in ("count", "frequency") and not verb.vague:
        doers = Attribute(things=Phrase(ANYTHING, c.schema.nodes))
        most = Constraint(doers, degree=replace(degree, kind="count"), counting=True)
        yield Modifier(act, (verb, most, "", False)), 0.0


@action
def amounting(c: Composer, test: Phrase) -> Made:
    """Has over a million: of the one quantity that such things have."""
    yield Modifier(_amount_to, (test,), True), 0.0


def _amount_to(c: Composer, head: Phrase, test: Phrase) -> Phrases:
    if column := sole_quantity(c, head) or sole_measure(c, head):
        for conditions in put_test(c, test, column, head):
            yield c.add(head, *conditions), 0.0


@action
def aged(c: Composer, test: Phrase, said: str = "") -> Made:
    """People over sixty. A plain number is an age only if that is `said`."""
    tests = test.things.conditions
    if said or any(isinstance(k, Compare) and k.operator != Operator.EQUAL for k in tests):
        yield Modifier(_be_aged, (test,)), 0.0


def _be_aged(c: Composer, head: Phrase, test: Phrase) -> Phrases:
    for relation in c.world.kinds.ages:
        if c.fits(head, relation):
            for conditions in put_test(c, test, Value(relation), head):
                yield c.add(head, *conditions), 0.0
            return
    if measure := sole_measure(c, head):
        yield from ((c.add(head, *tests), 0.0) for tests in put_test(c, test, measure, head))
    elif head.sorts & c.world.kinds.persons and not head.sorts & ~c.schema.nodes:
        for age, _, cost in columns_for(c, Attribute(formula=Formula(ages, (None,))), head):
            yield from ((c.add(head, *tests), cost) for tests in put_test(c, test, age, head))


@action
def measuring(c: Composer, test: Phrase, unit: str, scale: Lexeme | None = None) -> Made:
    """Over two metres: the unit tells which quantity is meant."""
    yield Modifier(_measure, (test, unit, scale)), 0.0


def _measure(c: Composer, head: Phrase, test: Phrase, unit: str, scale: Lexeme | None) -> Phrases:
    kinds = c.world.kinds
    fitting: list[Path] = [
        Path.of(step)
        for step in c.world.paths.quantities(head.sorts)
        if unit == kinds.units.get(step.property)
        or unit in kinds.measured_in.get(step.property, ())
    ]
    if scale:
        fitting = [usage.relation for usage in scale.usages if c.fits(head, usage.relation)][:1]
    for relation in fitting if len(fitting) == 1 else ():
        for conditions in put_test(c, test, Value(relation), head):
            yield c.add(head, *conditions, sorts=c.schema.domain(relation)), 0.0


@action
def graded(c: Composer, noun: Lexeme, number: Decimal) -> Made:
    """A phase 3 trial; a 6-cylinder car."""
    for test, _ in compared(c, number):
        yield Modifier(constrain, (Constraint(Attribute(noun), test),)), 0.0


@action
def named_as(c: Composer, name: Phrase) -> Made:
    yield Modifier(_called, (name,)), 0.0


def _called(c: Composer, head: Phrase, name: Phrase) -> Phrases:
    if head.sorts & name.sorts:
        yield c.add(head, name.things, sorts=name.sorts), 0.0
    elif name.links is None:
        for relation, cost in c.routes(head, name)[:1]:
            if relation.length == 1:
                yield c.related(head, relation, name), cost * 0.2


@action
def inside(c: Composer, object: Phrase, negated: str = "") -> Made:
    """What makes up a thing is in it; what is outside it is not."""
    if not object.each and not is_test(object):
        within = Modifier(link, (object, c.words.pack.locative, False), not negated)
        yield Modifier(negate, (within,)) if negated else within, 0.0


@action
def excepting(c: Composer, object: Phrase) -> Made:
    yield Modifier(_other_than, (object,)), 0.0


def _other_than(c: Composer, head: Phrase, other: Phrase) -> Phrases:
    if head.sorts & other.sorts:
        yield c.add(head, Not(other.closed)), 0.0


@action
def with_value(c: Composer, noun: Lexeme, name: Phrase, negated: str = "") -> Made:
    modifier = Modifier(_valued, (noun, name))
    yield Modifier(negate, (modifier,)) if negated else modifier, 0.0


def _valued(c: Composer, head: Phrase, noun: Lexeme, value: Phrase) -> Phrases:
    for relation, cost in noun_relations(c, noun, head):
        if relation == SELF:
            yield from _called(c, head, value)
        elif (fit := c.fit(value, inverse(relation))) is not None:
            yield c.related(head, relation, value), cost + fit


@action
def relative_clause(c: Composer, modifier: Modifier) -> Made:
    yield (
        replace(modifier, finite=False),
        feature("modifier.relative_without_verb", not modifier.finite),
    )


@action
def predicate(c: Composer, modifier: Modifier) -> Made:
    yield replace(modifier, finite=True), 0.0


def not_at_all(c: Composer, head: Phrase, modifier: Modifier) -> Phrases:
    """A denial by "nothing" or "nobody", which the "non" of "non compra niente" only repeats."""
    return negate(c, head, modifier)


@action
def negated(c: Composer, modifier: Modifier) -> Made:
    doubled = modifier.function is not_at_all or any(map(is_absence, modifier.arguments))
    yield modifier if doubled else Modifier(negate, (modifier,), modifier.finite), 0.0


@action
def all_of(c: Composer, left: Modifier, right: Modifier | Constraint) -> Made:
    for second in _continuing(left, right):
        yield Modifier(in_turn, (left, second), left.finite), 0.0


@action
def any_of(c: Composer, left: Modifier, right: Modifier | Constraint) -> Made:
    for second in _continuing(left, right):
        yield Modifier(_one_of, (left, second), left.finite), 0.0


def _continuing(left: Modifier, right: Modifier | Constraint) -> list[Modifier]:
    """In "with genre Drama and price over 5", the one "with" serves both."""
    if isinstance(right, Modifier):
        return [right]
    last = left.arguments[-1] if left.function in (in_turn, _one_of) else left
    is_having = isinstance(last, Modifier) and last.function in (constrain, _valued, _called, link)
    return [Modifier(constrain, (right,))] * is_having


def _one_of(c: Composer, head: Phrase, left: Modifier, right: Modifier) -> Phrases:
    first, second = (
        min(added_by(c, head, m), key=lambda x: x[1], default=None) for m in (left, right)
    )
    if first and second:
        sorts = first[0].sorts | second[0].sorts
        yield (
            c.add(head, AnyOf((first[0].things, second[0].things)), sorts=sorts),
            first[1] + second[1],
        )


@action
def done_once(
    c: Composer, degree: Degree, verb: Lexeme, time: Phrase, preposition: str = ""
) -> Made:
    """Was last updated in May; first came out in 2020."""
    if degree.kind == "time" and not (degree.count or verb.vague):
        yield Modifier(_done_at, (verb, time, preposition), verb.finite), 0.0


def _done_at(c: Composer, head: Phrase, verb: Lexeme, time: Phrase, preposition: str) -> Phrases:
    for said, cost in added_by(c, head, Modifier(act, (verb, time, preposition, True))):
        if all(c.world.paths.is_mostly_single(k.relation) for k in find(said.things, Related)):
            yield c.add(head, said.things, sorts=said.sorts), cost + feature("verb.idle_adverb")
