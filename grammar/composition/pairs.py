"""Questions about two at once: two things, two alternatives, or two question words."""

from collections.abc import Iterator
from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import COUNT, ITSELF, AnyOf, Condition, IsA, OneOf, Related, Things, Value
from ..meaning.paths import Path, inverse
from .composer import Composer
from .gaps import fill_gap
from .nominals import either
from .phrases import Attribute, Degree, Gap, Lexeme, Made, Modifier, Phrase, Table
from .predicates import with_value
from .questions import choice, question_word, whether
from .registry import action
from .verbs import act, verb_most

_UNEVEN = 0.03


@action
def whether_mutual(
    c: Composer,
    pair: Phrase,
    verb: Lexeme | None = None,
    noun: Lexeme | None = None,
    said: str = "",
) -> Made:
    """Do A and B border each other? Unless that is `said`, the link must go both ways."""
    if len(pair.parts) != 2 or not all(part.links for part in pair.parts):
        return
    first, second = pair.parts
    word = verb or noun
    usages = word.usages if word else ()
    is_mutual = any(_goes_both_ways(c, usage.relation) for usage in usages)
    if not (said or is_mutual) or not first.sorts & second.sorts:
        return
    links = with_value(c, noun, second) if noun else []
    if verb and not verb.vague:
        prepositions = {min(usage.prepositions, default="") for usage in usages[:2]}
        links = ((Modifier(act, (verb, second, k, True)), 0.0) for k in sorted(prepositions))
    for modifier, _ in links:
        for table, cost in whether(c, first, modifier):
            yield table, cost + feature("link.mutual")


def _goes_both_ways(c: Composer, relation: Path) -> bool:
    """It is declared so, or the same things have it as are had by it."""
    profile = c.schema.profile
    if not relation.is_step or not (used := profile.properties.get(relation.first.property)):
        return False
    is_even = (
        abs(used.distinct_subjects - used.distinct_objects) <= _UNEVEN * used.distinct_subjects
    )
    return relation.first.property in profile.mutual or is_even


def as_alternatives(c: Composer, table: Table) -> Table:
    """ "Is it in Peru or Chile?" asks which, and a "yes" would tell nothing."""
    conditions = table.head.things.conditions
    if not table.yes_no or table.claim or table.head.ranking:
        return table
    if any(map(_is_choice_of_names, conditions)):
        return Table(table.head)
    match [k for k in conditions if not isinstance(k, IsA)]:
        case [OneOf() as subject, Related(relation, options)] if _is_choice_of_names(options.only):
            chosen = options.plus(Related(inverse(relation), Things((subject,))))
            return Table(c.world.phrase(chosen))
    return table


def _is_choice_of_names(condition: Condition | None) -> bool:
    options = condition.options if isinstance(condition, AnyOf) else ()
    return bool(options) and all(isinstance(option.only, OneOf) for option in options)


@action
def choice_by_verb(c: Composer, verb: Lexeme, more: str, options: Phrase) -> Made:
    """Which weighs more, A or B?"""
    if options.links is not None and not (options.named or options.parts or verb.vague):
        for modifier, _ in verb_most(c, verb, Degree("count", more in ("more", ">"))):
            yield from c.apply(modifier, options)


@action
def more_in_which(c: Composer, operator: str, key: Attribute, left: Phrase, right: Phrase) -> Made:
    """Are there more books in A or in B?"""
    for options, cost in either(c, left, right):
        yield from ((best, cost + more) for best, more in choice(c, options, None, key, operator))


@action
def asked_twice(c: Composer, first: str, second: str, gap: Gap) -> Made:
    """When and where was it found?"""
    subject = gap.subject
    if not isinstance(subject, Phrase) or first == second:
        return
    ways = []
    for word in (first, second):
        made = fill_gap(c, next(question_word(c, word))[0], gap)
        ways.append(sorted(_ways_from(subject, made), key=lambda found: found[1])[:2])
    for one, cost in ways[0]:
        for other, more in ways[1]:
            if one != other:
                yield Table(subject, (Value(one), Value(other))), (cost + more) * 0.7


def _ways_from(subject: Phrase, made: Made) -> Iterator[tuple[Path, float]]:
    for phrase, cost in made:
        if isinstance(link := phrase.things.only, Related) and link.target == subject.closed:
            yield inverse(link.relation), cost


@action
def and_when(c: Composer, table: Table, word: str) -> Made:
    """Who found it, and when? The date is that of the things listed, or of the named one."""
    if word not in ("when", "where") or table.yes_no or table.aggregates or table.describes:
        return
    wanted, views = next(question_word(c, word))[0], [table]
    links = [k for k in table.head.things.conditions if not isinstance(k, IsA)]
    link = links[0] if table.columns == (ITSELF,) and len(links) == 1 else None
    if isinstance(link, Related) and (owner := c.world.phrase(link.target)).named:
        views.append(Table(owner, (Value(inverse(link.relation)),)))
    for view in views:
        own = [(way, cost) for way, cost in c.routes(view.head, wanted) if way.is_step]
        for way, cost in own:
            if not way.first.inverse and Value(way) not in view.columns:
                doubt = feature("guess.rival_link", len(own) > 1)
                yield replace(view, columns=(*view.columns, Value(way))), cost * 0.5 + doubt


@action
def and_which(c: Composer, table: Table) -> Made:
    """How many are there, and which are they? The list tells both."""
    if table.columns == (COUNT,) and not table.keys:
        yield Table(table.head), 0.0
