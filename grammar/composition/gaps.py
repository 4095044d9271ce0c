"""Clauses that lack what is asked for: "(which river) the road crosses", and the like."""

from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import ITSELF, Ranking, Related
from ..meaning.paths import NO_PATH, SELF, inverse
from .attributes import noun_relations
from .composer import Composer
from .facts import statement_times
from .links import link, negate
from .phrases import (
    Constraint,
    Degree,
    Gap,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Phrases,
)
from .registry import action
from .verb_senses import senses
from .verbs import act, can_complete, in_turn, takes_three


@action
def clause(
    c: Composer,
    subject: Phrase | Constraint,
    verb: Lexeme | None = None,
    object: Phrase | None = None,
    negated: str = "",
) -> Made:
    if can_complete(c, subject) and not (object and object.each):
        yield Gap(subject, verb, object=object, negated=bool(negated)), 0.0


@action
def clause_in_time(c: Composer, subject: Phrase, verb: Lexeme, degree: Degree) -> Made:
    """(When) it was last updated; (at which stage) it first appears."""
    if degree.kind == "time" and not (degree.count or verb.vague or subject.each):
        yield Gap(subject, verb, degree=degree), 0.0


@action
def clause_of_three(
    c: Composer, subject: Phrase, verb: Lexeme, preposition: str, other: Phrase
) -> Made:
    if takes_three(verb, preposition) and not (subject.each or other.each):
        yield Gap(subject, verb, third=Modifier(act, (verb, other, preposition, True))), 0.0


@action
def dropped_subject(c: Composer, verb: Lexeme | None = None, object: Phrase | None = None) -> Made:
    for subject, cost in c.antecedents():
        yield Gap(subject, verb, object=object), cost


@action
def noun_clause(c: Composer, subject: Phrase, noun: Lexeme) -> Made:
    yield Gap(subject, noun=noun), 0.0


@action
def stranded(c: Composer, gap: Gap, preposition: str) -> Made:
    if not (gap.preposition or gap.noun or gap.third):
        yield replace(gap, preposition=preposition), 0.0


@action
def gap_modifier(c: Composer, gap: Gap) -> Made:
    yield Modifier(fill_gap, (gap,), gap.verb is None or gap.verb.finite), 0.0


@action
def fronted(c: Composer, preposition: str, gap: Gap) -> Made:
    for whole, _ in stranded(c, gap, preposition):
        yield Modifier(fill_gap, (whole,)), 0.0


@action
def negated_gap(c: Composer, gap: Gap) -> Made:
    # Italian and Spanish negate twice: "non è nato nessuno".
    yield gap if is_absence(gap.subject) else replace(gap, negated=True), 0.0


def is_absence(value: object) -> bool:
    return isinstance(value, Constraint) and value.is_absence


def fill_gap(c: Composer, head: Phrase, gap: Gap) -> Phrases:
    if gap.negated:
        yield from negate(c, head, Modifier(fill_gap, (replace(gap, negated=False),)))
    elif gap.degree:
        yield from _first_or_last(c, head, gap, gap.degree)
    elif isinstance(gap.subject, Constraint):
        if gap.verb and not gap.object:
            yield from act(c, head, gap.verb, gap.subject, gap.preposition, False)
    elif gap.third:
        yield from in_turn(c, head, Modifier(act, (gap.verb, gap.subject, "", False)), gap.third)
    elif gap.noun:
        for relation, cost in noun_relations(c, gap.noun, head):
            if relation != SELF and (fit := c.fit(gap.subject, inverse(relation))) is not None:
                yield c.related(head, relation, gap.subject), cost + fit
    elif gap.verb and gap.object:
        yield from _circumstance(c, head, gap.verb, gap.subject, gap.object)
    elif gap.verb is None or gap.verb.vague == "light":
        yield from _whereabouts(c, head, gap.subject, gap.preposition)
    else:
        yield from act(c, head, gap.verb, gap.subject, gap.preposition, False)


def _first_or_last(c: Composer, head: Phrase, gap: Gap, degree: Degree) -> Phrases:
    """Of what happens once, the adverb says nothing. Of several dates, it picks one."""
    is_time = head.wildcard == "when" or not head.sorts & ~c.schema.times
    for phrase, cost in (
        fill_gap(c, head, replace(gap, degree=None)) if is_time or gap.preposition else ()
    ):
        links = (k.relation for k in phrase.things.conditions if isinstance(k, Related))
        if all(c.world.paths.is_mostly_single(inverse(way)) for way in links):
            yield phrase, cost + feature("verb.idle_adverb")
        elif is_time and not phrase.ranking:
            yield c.add(phrase, Ranking(ITSELF, degree.more)), cost


def _whereabouts(c: Composer, head: Phrase, subject: Phrase, preposition: str) -> Phrases:
    if head.wildcard in ("who", "what", "amount"):
        return
    if head.wildcard:
        # What a thing is in holds many such things; its own parts and neighbours do not.
        paths = c.world.paths
        goal = replace(head, sorts=head.sorts & ~subject.sorts)
        for relation, cost in c.routes(subject, goal, c.words.pack.locative):
            if relation.length == 1 and not relation.first.inverse:
                part = head.wildcard == "where" and paths.is_single_valued(inverse(relation))
                yield (
                    c.related(head, inverse(relation), subject),
                    cost + feature("link.where_is_a_part", part),
                )
    elif preposition and not head.open:
        for relation, cost in c.routes(subject, head, preposition):
            yield c.related(head, inverse(relation), subject), cost
    else:
        yield from link(c, head, subject)


def _circumstance(
    c: Composer, head: Phrase, verb: Lexeme, subject: Phrase, object: Phrase
) -> Phrases:
    """When did she win the cup: the time of the cup that she won."""
    if head.wildcard in ("who", "what") or verb.vague == "unknown":
        return
    if head.sorts & c.schema.times and not head.sorts & c.schema.nodes:
        for relation, cost, _ in senses(c, verb, subject, object, ""):
            if times := statement_times(c, subject, relation, object):
                when = replace(head, things=times, open=NO_PATH, sorts=c.world.sorts(times))
                yield when, cost + feature("fact.statement_time")
    for event, cost in list(act(c, object, verb, subject, "", False))[:2]:
        for relation, more in (
            [(head.open, feature("verb.circumstance"))] if head.open else c.routes(event, head)[:1]
        ):
            if relation.length == 1 and not relation.first.inverse and c.fits(event, relation):
                yield c.related(head, inverse(relation), event), cost + more
