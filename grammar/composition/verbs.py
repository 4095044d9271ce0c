"""Verbs with their subjects and objects."""

from dataclasses import replace

from ...kg.profile.partitions import UNTYPED
from ..costs import feature
from ..meaning.nodes import ANYTHING, Function, IsA, Related, Things, Value
from ..meaning.paths import SELF, Path, inverse
from ..meaning.trees import substitute
from .amounts import column_to
from .attributes import Found
from .composer import Composer
from .constraints import constrain, constrain_column, put_test
from .links import link, negate
from .phrases import (
    Attribute,
    Constraint,
    Degree,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Phrases,
    Usage,
    is_test,
)
from .registry import action
from .verb_senses import UNSAID, joins, senses


def _repeating_type(c: Composer, phrase: Phrase, relation: Path, usage: Usage) -> Phrase:
    """A class that the entry itself names is no reason to drop a node that has no type."""
    sense = usage.entry.sense
    repeats = not {*phrase.classes}.isdisjoint(sense.start_classes + sense.end_classes)
    if (
        not repeats
        or c.schema.has_gaps_in_types
        or not c.schema.domain(relation) & c.schema.untyped
    ):
        return phrase
    lenient = IsA(tuple(dict.fromkeys((*phrase.classes, UNTYPED))))
    return replace(phrase, things=substitute(phrase.things, IsA(phrase.classes), lenient))


def _join(c: Composer, head: Phrase, relation: Path, other: Phrase) -> Phrases:
    if is_test(other):
        for conditions in put_test(c, other, Value(relation), head):
            yield c.add(head, *conditions, sorts=c.schema.domain(relation)), 0.0
    elif other is UNSAID:
        yield c.add(head, Related(relation), sorts=c.schema.domain(relation)), 0.0
    else:
        yield c.related(head, relation, other), 0.0


def act(
    c: Composer,
    head: Phrase,
    verb: Lexeme,
    other: Phrase | Constraint,
    preposition: str,
    as_subject: bool,
) -> Phrases:
    """The head as the verb's subject or as its complement, with `other` in the other role."""
    if isinstance(other, Constraint):
        yield from _act_on_constraint(c, head, verb, other, preposition, as_subject)
        return
    if verb.vague:
        yield from _act_vaguely(c, head, verb, other, preposition if as_subject else "")
        return
    subject, complement = (head, other) if as_subject else (other, head)
    found = senses(c, verb, subject, complement, preposition)
    if not found and as_subject and is_test(other):
        yield from _guess_time(c, head, verb, other)
    elif not found and other is not UNSAID:
        # None of its senses fits. If one is sure, it has hardly a second.
        doubt = feature("unexplained.known_verb", any(usage.is_sure for usage in verb.usages))
        for phrase, cost in _act_vaguely(c, head, replace(verb, vague="unknown"), other, ""):
            yield phrase, cost + doubt
    for relation, cost, usage in found:
        relation = relation if as_subject else inverse(relation)
        for phrase, _ in _join(c, _repeating_type(c, head, relation, usage), relation, other):
            yield phrase, cost + feature("verb.wrong_case", as_subject and head.oblique)
    if as_subject and not verb.finite and preposition:
        # "Goals scored in 1990": the head is the participle's object.
        for done, cost in act(c, head, verb, UNSAID, "", False):
            for phrase, more in link(c, done, other, preposition):
                yield phrase, cost + more + feature("verb.head_as_object")


def _act_vaguely(
    c: Composer, head: Phrase, verb: Lexeme, other: Phrase, preposition: str
) -> Phrases:
    if other is UNSAID:
        return
    if verb.vague == "light":
        for phrase, cost in link(
            c, head, other, preposition, having=not preposition and not head.open
        ):
            yield phrase, cost + feature("verb.light")
    elif is_test(other):
        yield from _guess_time(c, head, verb, other)
    elif not head.wildcard and not other.wildcard:
        for route, cost in c.routes(head, other)[:2]:
            # A guess that the entity cannot even bear out is not worth making.
            if route.length <= 2 and joins(c, route, head, other):
                c.guessed[route] = verb.text
                yield c.related(head, route, other), cost + feature("guess.verb")


def _guess_time(c: Composer, head: Phrase, verb: Lexeme, time: Phrase) -> Phrases:
    """Whatever happened to a thing that is no person, it has just one date to have happened on."""
    if head.wildcard or time.sorts & c.schema.numbers or head.sorts & c.world.kinds.agents:
        return
    dates = [relation for relation, _ in c.routes(head, time) if relation.length == 1]
    if len(dates) == 1:
        c.guessed[dates[0]] = verb.text
        yield from ((phrase, feature("guess.verb")) for phrase, _ in _join(c, head, dates[0], time))


def _act_on_constraint(
    c: Composer,
    head: Phrase,
    verb: Lexeme,
    constraint: Constraint,
    preposition: str,
    as_subject: bool,
) -> Phrases:
    """Borders the most countries; has written no book."""
    if verb.vague:
        known = verb.vague == "light"
        if known or (constraint.attribute.things and not head.wildcard):
            for phrase, cost in constrain(c, head, constraint):
                yield phrase, cost + feature("verb.light" if known else "guess.verb")
        return
    columns = []
    for things, extra in _counted_things(c, constraint.attribute):
        subject, complement = (head, things) if as_subject else (things, head)
        for relation, cost, _ in senses(c, verb, subject, complement, preposition):
            found = column_to(c, relation if as_subject else inverse(relation), things)
            columns.append(found._replace(cost=cost + extra))
    for found in columns:
        yield from constrain_column(c, head, constraint, found)
    if not columns and not head.wildcard:
        doubt = feature("guess.verb") + feature("unexplained.known_verb")
        yield from ((phrase, cost + doubt) for phrase, cost in constrain(c, head, constraint))


def _counted_things(c: Composer, attribute: Attribute) -> Phrases:
    if attribute.function not in (None, Function.COUNT) or attribute.owner or attribute.formula:
        return
    if attribute.things:
        yield attribute.things, 0.0
    for usage in attribute.noun.usages[:5] if attribute.noun else ():
        if usage.relation != SELF:
            yield (
                Phrase(ANYTHING, c.schema.range(usage.relation), open=usage.relation),
                usage.cost + feature("verb.counts_a_noun"),
            )


def can_complete(c: Composer, other: Phrase | Constraint) -> bool:
    return isinstance(other, Constraint) or not other.each


@action
def verb_object(
    c: Composer, verb: Lexeme, object: Phrase | Constraint, preposition: str = "", negated: str = ""
) -> Made:
    # Before a late "not", a genitive looks like the object of any verb.
    doubtful = negated and verb.vague == "unknown" and not preposition
    if can_complete(c, object) and not doubtful:
        modifier = Modifier(act, (verb, object, preposition, True), verb.finite)
        yield Modifier(negate, (modifier,), verb.finite) if negated else modifier, 0.0


@action
def verb_objects(
    c: Composer,
    verb: Lexeme,
    object: Phrase,
    other: Phrase,
    preposition: str = "",
    other_preposition: str = "",
) -> Made:
    """Born in Lima in 1900: one verb, two of its senses."""
    if not verb.vague and not object.each:
        first = Modifier(act, (verb, object, preposition, True))
        second = Modifier(act, (verb, other, other_preposition, True))
        yield Modifier(in_turn, (first, second), verb.finite), 0.0


@action
def verb_of_three(
    c: Composer, verb: Lexeme, object: Phrase, preposition: str, other: Phrase
) -> Made:
    """Lent a book to Bob."""
    if takes_three(verb, preposition) and not other.each:
        yield from verb_objects(c, verb, object, other, "", preposition)


def takes_three(verb: Lexeme, preposition: str) -> bool:
    """Whether a lexicon gives the verb an object, and also this preposition."""
    written = [usage.prepositions for usage in verb.usages if usage.entry.source]
    return all(any(wanted in each for each in written) for wanted in ("", preposition))


def in_turn(c: Composer, head: Phrase, first: Modifier, second: Modifier) -> Phrases:
    for partly, cost in sorted(c.apply(first, head), key=lambda made: made[1])[:3]:
        for phrase, more in c.apply(second, partly):
            yield phrase, cost + more


@action
def passive(c: Composer, verb: Lexeme, object: Phrase | Constraint) -> Made:
    if can_complete(c, object):
        yield Modifier(act, (verb, object, "", False)), 0.0


@action
def acting(c: Composer, verb: Lexeme, role: str = "") -> Made:
    """A verb with no object: "who have died", "a signed contract"."""
    if verb.vague:
        return
    if role != "object":
        yield Modifier(act, (verb, UNSAID, "", True), verb.finite), 0.0
    if not verb.finite:
        yield Modifier(act, (verb, UNSAID, "", False)), feature("verb.passive_alone", not role)


@action
def verb_most(c: Composer, verb: Lexeme, degree: Degree) -> Made:
    if degree.kind != "frequency":
        yield Modifier(_how_much, (verb, degree), verb.finite), 0.0


def _how_much(c: Composer, head: Phrase, verb: Lexeme, degree: Degree) -> Phrases:
    constraint = Constraint(Attribute(), degree=degree, counting=True)
    end = Phrase(ANYTHING, c.schema.times, wildcard="when") if degree.kind == "time" else UNSAID
    for relation, cost, _ in senses(c, verb, head, end, ""):
        found = Found(Value(relation), c.reach(relation, head.sorts), cost)
        yield from constrain_column(c, head, constraint, found)


@action
def resumed(c: Composer, verb: Lexeme, object: Phrase | Constraint, preposition: str = "") -> Made:
    """Has a road running through it."""
    if can_complete(c, object):
        yield Modifier(act, (verb, object, preposition, False), True), 0.0


@action
def held_count(c: Composer, verb: Lexeme, owner: Phrase, noun: Lexeme | None = None) -> Made:
    """How many people live in Lima: noun and verb both mean a figure that the graph holds."""
    meant = {usage.relation for usage in verb.usages}
    for relation in (
        [usage.relation for usage in noun.usages] if noun else sorted(map(inverse, meant))
    ):
        sorts = c.schema.range(relation)
        if inverse(relation) in meant and sorts & c.schema.numbers and c.fits(owner, relation):
            things = Things((Related(inverse(relation), owner.closed),))
            yield Phrase(things, sorts, asked=True, counted=True), 0.0


@action
def converse(c: Composer, verb: Lexeme, head: Phrase, object: Phrase) -> Made:
    """The neighbouring countries of Peru."""
    if not verb.vague and not object.each:
        yield from act(c, head, verb, object, "", True)
