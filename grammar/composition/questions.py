"""Question words, and questions that want a yes or a no."""

from dataclasses import replace

from ...kg.rdf.terms import Iri
from ...kg.view.vocabulary import has_role
from ..costs import feature
from ..meaning.nodes import ANYTHING, OneOf, Ranking, Related, Things, Value
from ..meaning.paths import Path, inverse
from ..meaning.trees import find
from .composer import Composer
from .conjunction import scoped
from .constraints import constrain
from .degrees import scales
from .facts import is_spread, source_of
from .gaps import fill_gap, stranded
from .links import having, link
from .phrases import (
    Attribute,
    Constraint,
    Degree,
    Gap,
    Lexeme,
    Made,
    Modifier,
    Phrase,
    Table,
    is_test,
)
from .predicates import be
from .registry import action
from .verbs import act


@action
def asked(c: Composer, head: Phrase) -> Made:
    if not head.named and not is_test(head):
        yield replace(head, asked=True), 0.0


@action
def asked_amount(c: Composer, head: Phrase) -> Made:
    if not is_test(head):
        yield replace(head, asked=True, counted=True), feature("question.count_of_name", head.named)


@action
def question_word(c: Composer, word: str) -> Made:
    schema, kinds = c.schema, c.world.kinds
    sorts = {
        "who": kinds.possible_agents,
        "whom": kinds.possible_agents,
        "year": schema.years,
        "what": schema.anything,
        "where": kinds.places | schema.untyped,
        "when": schema.times,
        "amount": schema.numbers | schema.durations,
    }[word]
    wildcard = {"whom": "who", "year": "when"}.get(word, word)
    yield (
        Phrase(ANYTHING, sorts, wildcard=wildcard, oblique=word == "whom", asked=True),
        feature("question.word"),
    )


@action
def main_predicate(c: Composer, head: Phrase, modifier: Modifier) -> Made:
    if head.asked and (modifier.finite or head.wildcard):
        for phrase, cost in c.apply(modifier, head):
            yield phrase, cost + feature("question.no_verb", not modifier.finite)


@action
def asked_fronted(c: Composer, gap: Gap, preposition: str = "", head: Phrase | None = None) -> Made:
    head = head or next(question_word(c, "what"))[0]
    if head.asked:
        for whole, _ in stranded(c, gap, preposition) if preposition else [(gap, 0.0)]:
            yield from fill_gap(c, head, whole)


@action
def asked_agent(c: Composer, head: Phrase, verb: Lexeme, object: Phrase) -> Made:
    """By whom was it written?"""
    if head.asked and not object.each:
        yield from act(c, replace(head, oblique=False), verb, object, "", True)


@action
def asked_often(c: Composer, gap: Gap) -> Made:
    stated = (it for it in (gap.verb.usages if gap.verb else ()) if it.relation.is_step)
    if usage := next((k for k in stated if has_role(k.relation.first.property, "frequency")), None):
        if isinstance(owner := gap.subject, Phrase) and c.fit(owner, usage.relation) is not None:
            things = Things((Related(inverse(usage.relation), owner.closed),))
            yield Phrase(things, c.schema.range(usage.relation), asked=True), usage.cost
    elif gap.verb and not gap.verb.vague:
        anything = Phrase(ANYTHING, c.schema.nodes, asked=True, counted=True)
        head = replace(gap.object, counted=True) if gap.object else anything
        yield from fill_gap(c, head, replace(gap, object=None))


@action
def how(c: Composer, scale: Lexeme, owner: Phrase, verb: Lexeme | None = None) -> Made:
    if owner.each or is_test(owner):
        return
    for relation, _, cost in scales(c, scale, owner):
        if verb and all(usage.relation != relation for usage in verb.usages):
            continue
        things = Things((Related(inverse(relation), owner.closed),))
        # "How old" asks for an age; a date of birth is not the answer to it.
        if not c.schema.range(relation) & c.schema.times:
            yield Phrase(things, c.reach(relation, owner.sorts)), cost


@action
def how_much(c: Composer, value: Phrase | Table) -> Made:
    if isinstance(value, Table):
        figures = (k.function or c.schema.range(k.path) & c.schema.ordered for k in value.columns)
        if any(figures):
            yield value, 0.0
    elif value.sorts & (c.schema.numbers | c.schema.durations) and not is_test(value):
        yield value, 0.0


@action
def price_of(c: Composer, owner: Phrase) -> Made:
    """How much is it?"""
    for usage in () if owner.each or owner.open else c.words.of_concept("price", "nouns")[:3]:
        sorts = c.schema.range(usage.relation)
        if sorts & c.schema.numbers and c.fits(owner, usage.relation):
            things = Things((Related(inverse(usage.relation), owner.closed),))
            yield Phrase(things, sorts), usage.cost


@action
def in_unit(c: Composer, unit: str, owner: Phrase) -> Made:
    """How many square miles is Peru? The unit tells which quantity is meant."""
    for step in c.world.paths.quantities(owner.sorts):
        if unit in c.world.kinds.measured_in.get(step.property, ()) and not owner.is_bare:
            things = Things((Related(Path.of(step.reversed()), owner.closed),))
            yield Phrase(things, c.schema.values_of(step.property), counted=True), 0.0


@action
def choice(
    c: Composer,
    options: Phrase,
    scale: Lexeme | None = None,
    key: Attribute | None = None,
    operator: str = ">",
) -> Made:
    """Which is longer, the Nile or the Amazon?"""
    if options.links is None or options.named:
        return
    if key:
        more = (
            scale.usages[0].entry.sense.covariant == (operator == ">") if scale else operator == ">"
        )
        yield from constrain(c, options, Constraint(key, degree=Degree("count", more)))
    elif scale:
        for relation, covariant, cost in scales(c, scale, options):
            yield c.add(options, Ranking(Value(relation), covariant == (operator == ">"))), cost


def _is_definite(phrase: Phrase) -> bool:
    return phrase.named or not (phrase.is_bare or phrase.plural or phrase.open or phrase.parts)


@action
def whether(c: Composer, subject: Phrase, modifier: Modifier, statement: str = "") -> Made:
    if statement and not (subject.named and modifier.finite and not subject.plural):
        return
    if is_test(subject) or subject.each or subject.parts:
        return
    if (source := source_of(c, subject)) and is_spread(c, source[0], source[1].things):
        # What is said of a budget's total is not said of one of its items.
        return
    start = replace(subject, things=scoped(subject.things))
    for phrase, cost in c.apply(modifier, start):
        if not phrase.ranking:
            yield (
                Table(phrase, yes_no=True),
                cost + feature("question.indefinite_subject", not _is_definite(subject)),
            )


@action
def whether_is(c: Composer, subject: Phrase, other: Phrase) -> Made:
    if not _is_definite(subject):
        return
    start = replace(subject, things=scoped(subject.things))
    if other.named and other.sorts & subject.sorts:
        yield (
            Table(c.add(start, other.things), yes_no=True),
            feature("question.two_names", subject.named),
        )
    elif other.is_bare and not other.open and subject.named and not other.sorts & subject.sorts:
        yield Table(c.add(start, other.things), yes_no=True), feature("question.other_class")
    for phrase, cost in be(c, start, other):
        yield Table(phrase, yes_no=True), cost


@action
def whether_verb(
    c: Composer, verb: Lexeme, subject: Phrase, object: Phrase | Constraint, preposition: str = ""
) -> Made:
    if verb.finite and verb.vague != "unknown":
        yield from whether(c, subject, Modifier(act, (verb, object, preposition, True), True))


@action
def whether_has(c: Composer, subject: Phrase, object: Phrase | Constraint) -> Made:
    for modifier, _ in having(c, object):
        yield from whether(c, subject, modifier)


@action
def whether_it(c: Composer, modifier: Modifier) -> Made:
    for subject, cost in c.antecedents() if modifier.finite else ():
        for table, more in whether(c, subject, modifier):
            yield table, cost + more


@action
def whether_any(c: Composer, things: Phrase) -> Made:
    if not things.each and (bound := c.bound(things)):
        yield Table(bound, yes_no=True), 0.0


@action
def about(c: Composer, thing: Phrase, word: str = "") -> Made:
    codes = [prop for prop in c.schema.terms(thing.sorts) if prop in c.schema.profile.codes]
    if word == "what" and thing.links is None and len(codes) == 1 and not thing.open:
        # "What is A02?" asks what has that code.
        coded = Path.along(codes[0])
        yield Table(Phrase(Things((Related(coded, thing.things),)), c.schema.domain(coded))), 0.0
    if (
        word in ("", "who", "what")
        and thing.links is not None
        and not (thing.plural or thing.ranking)
        and all(isinstance(k, OneOf) for k in thing.things.conditions)
    ):
        if word == "who" and any(c.schema.size(it.value) for it in find(thing.things, Iri)):
            # "Who is the treasurer?" asks who has that role.
            return
        # "What is a sonnet?" asks for its definition, and "tell me about" for all that is known.
        defining = (Path.along(prop) for prop in c.schema.profile.defining if word)
        if path := next((path for path in defining if c.fits(thing, path)), None):
            yield Table(thing, (Value(path),)), 0.0
        else:
            yield Table(thing, describes=True), 0.0


@action
def asked_maker(c: Composer, word: str, work: Phrase) -> Made:
    """Who is it by?"""
    for step in c.world.kinds.makers if word in ("who", "whom") else ():
        if c.fits(work, Path.of(step)):
            things = Things((Related(Path.of(step.reversed()), work.closed),))
            yield Phrase(things, c.reach(Path.of(step), work.sorts)), 0.0
            return


@action
def asked_owner(c: Composer, head: Phrase, subject: Phrase, noun: Lexeme) -> Made:
    """Of which country is Lima the capital?"""
    if head.asked:
        yield from fill_gap(c, head, Gap(subject, noun=noun))


@action
def asked_whose(c: Composer, attribute: Attribute, value: Phrase) -> Made:
    """Whose book is Night Ferry? Whose price is over 20?"""
    if attribute.function or attribute.owner:
        return
    who = Phrase(ANYTHING, c.world.kinds.possible_agents, wildcard="who", asked=True)
    if attribute.things and attribute.things.sorts & value.sorts:
        yield from link(c, who, value)
    elif attribute.noun and not (
        value.named and value.links is not None and attribute.noun.names_class
    ):
        said = (
            Constraint(attribute, test=value)
            if is_test(value)
            else Constraint(attribute, value=value)
        )
        yield from constrain(c, Phrase(ANYTHING, c.schema.nodes, asked=True), said)
