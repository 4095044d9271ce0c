"""Which relations a verb can mean between two phrases."""

from collections.abc import Iterator

from ..costs import feature
from ..meaning.nodes import ANYTHING
from ..meaning.paths import Path, inverse
from .attributes import bridged_relations
from .composer import Composer
from .nesting import is_slip, passed_on
from .phrases import (
    Lexeme,
    Phrase,
    Usage,
    is_test,
)

# Where a sense fits this well, no longer path is sought.
_GOOD_ENOUGH = 0.7
# The other party of a verb that names none.
UNSAID = Phrase(ANYTHING, -1)


def _preposition_cost(
    c: Composer, usage: Usage, preposition: str, complement: Phrase
) -> float | None:
    circumstances = c.schema.times | c.world.kinds.places
    if (
        complement.wildcard == "what"
        and preposition not in ("", c.words.pack.locative)
        and not c.schema.range(usage.relation) & ~circumstances
        and len(usage.prepositions) > 1
    ) or (
        complement.wildcard == "what"
        and preposition
        and not c.schema.range(usage.relation) & ~c.schema.times
    ):
        return None
    if preposition in usage.prepositions:
        return 0.0
    adverbial = complement.wildcard in ("where", "when", "there") or is_test(complement)
    if adverbial and "" not in usage.prepositions:
        elsewhere = (
            complement.wildcard == "where" and c.words.pack.locative not in usage.prepositions
        )
        return feature("verb.adverbial", bool(preposition)) + feature(
            "verb.where_without_locative", elsewhere
        )
    # "What did she die of?" does not ask for the place that she died in.
    if complement.wildcard in ("what", "who") and preposition:
        return None if complement.wildcard == "what" else feature("verb.other_preposition_for_who")
    return feature("verb.adverbial") if adverbial else feature("verb.other_preposition")


def senses(
    c: Composer, verb: Lexeme, subject: Phrase, complement: Phrase, preposition: str
) -> list[tuple[Path, float, Usage]]:
    """The relations from subject to complement that the verb can mean between these two."""
    exact, stretched = [], []
    for usage in verb.usages:
        base = _preposition_cost(c, usage, preposition, complement)
        if base is None:
            continue
        sense, relation = usage.entry.sense, usage.relation
        base += usage.cost + c.precision_cost(relation, complement)
        ends = _fit_ends(c, relation, subject, complement)
        if is_slip(c.schema, relation, subject, complement):
            continue
        is_apart = ends is None or _never_joins(c, relation, subject, complement)
        if is_apart and (further := passed_on(c.schema, relation, subject, complement)):
            exact.append((further, base + feature("link.passed_on"), usage))
            continue
        if ends is not None:
            classes = c.mismatch(subject, sense.start_classes) + c.mismatch(
                complement, sense.end_classes
            )
            ends += c.far_fetched(usage, subject, relation)
            ends += c.far_fetched(usage, complement, inverse(relation))
            cost = base + ends + classes * 0.5
            if not usage.entry.source and _never_joins(c, relation, subject, complement):
                cost += feature("guess.unlinked_classes")
                stretched.append((usage, base))
            if nearest := _nearest_whole(c, usage, subject, complement):
                exact.append((nearest, cost, usage))
                cost += feature("link.every_whole")
            exact.append((relation, cost, usage))
        # Lexica often state a direction the wrong way round.
        doubted = usage.entry.source and not joins(c, relation, subject, complement)
        if doubted and joins(c, inverse(relation), subject, complement):
            exact.append((inverse(relation), base + feature("verb.turned_round"), usage))
        if ends is None:
            stretched.append((usage, base))
    if not exact or min(cost for _, cost, _ in exact) > _GOOD_ENOUGH:
        exact += [
            (relation, base + cost, usage)
            for usage, base in stretched[:10]
            for relation, cost in _stretch(c, usage.relation, subject, complement)
        ]
    if not exact and not c.schema.is_sprawling:
        exact = [
            (relation, base + cost, usage)
            for usage, base in stretched[:4]
            for relation, cost in _by_way_of(c, verb, usage, subject, complement)
        ]
    return sorted(exact, key=lambda found: found[1])[:5]


def _nearest_whole(c: Composer, usage: Usage, subject: Phrase, complement: Phrase) -> Path | None:
    """ "Which region does Kyoto belong to?" asks for one region, and not for all above it."""
    path = usage.relation
    if usage.entry.source or not path.repeats or len(path.steps) != 1:
        return None
    whole = complement if path.first in c.schema.upward else subject
    return Path.of(path.first) if c.schema.nests(path.first) and not whole.named else None


def _never_joins(c: Composer, relation: Path, start: Phrase, end: Phrase) -> bool:
    """Whether both classes have the relation, but not with each other."""
    schema = c.schema
    if schema.has_gaps_in_types or schema.profile.sampled or not (start.classes or end.classes):
        return False
    typed = schema.nodes & ~schema.untyped
    reached = schema.follow(relation, start.sorts)
    return bool(reached) and not (start.sorts | end.sorts) & ~typed and not reached & end.sorts


def _by_way_of(
    c: Composer, verb: Lexeme, usage: Usage, subject: Phrase, complement: Phrase
) -> Iterator[tuple[Path, float]]:
    """The verb's sense is stated of something else, as "enrol" is by the date of an enrolment."""
    if subject is UNSAID or subject.wildcard or not usage.is_sure:
        return
    if complement is UNSAID or c.fit(complement, inverse(usage.relation)) is not None:
        yield from bridged_relations(c, subject, usage.relation)
    elif c.schema.range(usage.relation) & c.schema.times and not complement.wildcard:
        # It tells of an event, whose parties are the things that the event links.
        events = c.schema.domain(usage.relation)
        for route, cost in c.routes(subject, complement)[:2] if not is_test(complement) else ():
            passed = (c.schema.range(route.start(n)) for n in range(1, route.length + 1))
            is_party = subject.sorts & events or any(sorts & events for sorts in passed)
            if is_party and route.length <= 2 and joins(c, route, subject, complement):
                c.guessed[route] = verb.text
                yield route, cost * 0.5 + feature("guess.verb_as_link")


def joins(c: Composer, relation: Path, start: Phrase, end: Phrase) -> bool:
    return c.fits(start, relation) and c.fits(end, inverse(relation))


def _fit_ends(c: Composer, relation: Path, start: Phrase, end: Phrase) -> float | None:
    first = c.fit(start, relation)
    last = None if first is None else c.fit(end, inverse(relation))
    return None if first is None or last is None else first + last


def _stretch(
    c: Composer, relation: Path, start: Phrase, end: Phrase
) -> Iterator[tuple[Path, float]]:
    if (cost := c.fit(start, relation)) is not None:
        if (
            is_test(end)
            and (measure := c.measurable(relation, start.sorts))
            and measure != relation
        ):
            yield measure, cost
        elif not end.sorts & c.schema.numbers or end.open:
            yield from ((longer, cost + more) for longer, more in c.onward(relation, end))
    elif (
        (cost := c.fit(end, inverse(relation))) is not None
        and not (start.named or start.sorts & c.schema.ordered)
        and not _is_personal(c, relation)
    ):
        for longer, more in c.onward(inverse(relation), start):
            yield inverse(longer), cost + more + feature("verb.subject_carried_on")


def _is_personal(c: Composer, relation: Path) -> bool:
    return bool(c.schema.domain(relation) & c.world.kinds.persons)
