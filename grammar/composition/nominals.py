"""Noun phrases."""

from dataclasses import replace
from decimal import Decimal

from ...kg.rdf.terms import Iri, Term
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    ITSELF,
    AnyOf,
    Compare,
    OneOf,
    Operator,
    Ranking,
    Related,
    Things,
)
from ..meaning.paths import SELF, Path, Step, inverse, repeated
from ..schema.sorts import is_builtin
from .amounts import literal
from .attributes import noun_relations
from .composer import Composer
from .conjunction import conjoin
from .constraints import constrain
from .facts import is_figure
from .links import link
from .phrases import Attribute, Constraint, Degree, Lexeme, Made, Modifier, Phrase, is_test
from .registry import action

# Two things are not linked by sharing a value, so little can be said of values that have an owner.
_OF_VALUES = ("_contain", "rank", "constrain")


@action
def same(c: Composer, it: object) -> Made:
    yield it, 0.0


@action
def bare_noun(c: Composer, noun: Lexeme) -> Made:
    doubt = (
        feature("noun.bare")
        + feature("noun.bare_superlative", noun.superlative)
        + feature("noun.bare_if_sprawling", c.schema.is_sprawling)
        + feature("noun.also_a_class", noun.names_class)
        + feature("noun.rather_a_class", noun.names_class and not noun.usages[0].is_own_name)
    )
    for usage in noun.usages:
        sorts = c.schema.range(usage.relation)
        if usage.relation != SELF and sorts:
            phrase = Phrase(ANYTHING, sorts, open=usage.relation, plural=noun.plural)
            if gendered := c.gendered(phrase, noun) if noun.plural else phrase:
                yield gendered, usage.cost + doubt


@action
def noun_of(c: Composer, noun: Lexeme, owner: Phrase) -> Made:
    if owner.each or is_test(owner):
        return
    for relation, cost in noun_relations(c, noun, owner):
        if relation == SELF:
            yield owner, cost
        else:
            things = Things((Related(inverse(relation), owner.closed),))
            phrase = Phrase(things, c.reach(relation, owner.sorts), plural=noun.plural)
            if gendered := c.gendered(phrase, noun) if noun.plural else phrase:
                yield gendered, cost


@action
def apposition(c: Composer, kind: Phrase, name: Phrase) -> Made:
    """The river Thames; the capital Lima."""
    if kind.named or kind.ranking or kind.each or kind.parts:
        return
    typed = name.sorts & kind.sorts
    if kind.open and kind.is_bare:
        if c.fits(name, inverse(kind.open)):
            yield replace(name, sorts=typed or name.sorts, open=kind.open), 0.0
    elif kind.is_bare and (typed or name.sorts == c.schema.untyped):
        fitting = [t for t in _terms(name) if c.world.sorts(Things((OneOf((t,)),))) & typed]
        if fitting and name.links is not None:
            name = replace(name, things=Things((OneOf(tuple(fitting)),)))
        yield (
            replace(name, sorts=typed or name.sorts),
            feature("apposition.untyped", not typed) + feature("apposition.plural", kind.plural),
        )
    elif kind.classes and kind.is_bare and name.links is None and not kind.plural:
        # "Flight XY12": a value that no two of them share.
        for step in map(Step, c.schema.terms(name.sorts & ~c.schema.nodes)):
            relation = Path.of(step)
            if c.fits(kind, relation) and c.world.paths.is_single_valued(inverse(relation)):
                yield c.related(kind, relation, name), feature("apposition.key")
    elif typed and not kind.open:
        yield (
            replace(name, things=conjoin(name.things, kind.things.conditions)),
            feature("apposition.described"),
        )


@action
def keyed(c: Composer, kind: Phrase, number: Decimal, other: Decimal | None = None) -> Made:
    """Invoice 1042; the invoices 1042 and 1043."""
    numbers = (number,) if other is None else (number, other)
    is_whole = all(one == int(one) for one in numbers)
    if not (kind.classes and kind.is_bare and is_whole) or (kind.plural and other is None):
        return
    for step in c.world.paths.keys(kind.sorts):
        if c.schema.values_of(step.property) & c.world.kinds.identifiers:
            tests = tuple(Things((Compare(ITSELF, Operator.EQUAL, literal(n)),)) for n in numbers)
            test = tests[0] if other is None else Things((AnyOf(tests),))
            yield c.add(kind, Related(Path.of(step), test)), 0.0


@action
def possessed(c: Composer, owner: Phrase, head: Phrase) -> Made:
    # Ann's manager is not the manager whose name is Ann.
    names = c.schema.terms(owner.sorts & c.world.kinds.names) if owner.named else ()
    is_own_name = any(c.fits(head, Path.along(prop)) for prop in names)
    if not (head.named or head.open or head.each or is_own_name):
        yield from link(c, head, owner)


@action
def qualified(c: Composer, name: Phrase, place: Phrase) -> Made:
    """Paris, Texas."""
    if name.links is not None and not place.open:
        for phrase, cost in link(c, name, place):
            [relation] = [k.relation for k in phrase.things.conditions if isinstance(k, Related)]
            # What is unique to the thing would not be given beside its name.
            if not relation.first.inverse:
                yield (
                    phrase,
                    cost * 0.7
                    + feature(
                        "apposition.unique_place", c.world.paths.is_single_valued(inverse(relation))
                    ),
                )


@action
def instances(c: Composer, kind: Phrase) -> Made:
    """A category's name for its members: "women", "novels"."""
    if c.schema.is_sprawling and kind.sorts & (c.world.kinds.places | c.world.kinds.agents):
        return
    for step in c.world.kinds.categories:
        relation = repeated(Path.of(step)) if step in c.schema.upward else Path.of(step)
        if c.fits(kind, inverse(relation)):
            sorts = c.reach(inverse(relation), kind.sorts)
            yield (
                Phrase(Things((Related(relation, kind.things),)), sorts, plural=True),
                feature("members.of_category"),
            )
    if kind.plural and not c.schema.is_sprawling:
        values = map(Step, c.schema.terms(kind.sorts & ~c.schema.nodes & ~c.world.kinds.names))
        steps = (
            [step.reversed() for step in kind.links if step.inverse] if kind.links else [*values]
        )
        persons = c.world.kinds.persons
        steps = [
            s for s in steps if s not in c.world.paths.naming(c.schema.domain(Path.of(s))).steps
        ]
        for step in sorted(s for s in steps if not is_builtin(s.property))[:6]:
            sorts = c.reach(Path.of(step.reversed()), kind.sorts)
            things = Things((Related(Path.of(step), kind.things),))
            yield (
                Phrase(things, sorts, plural=True),
                feature("members.of_value") + feature("members.not_people", not sorts & persons),
            )


@action
def compound(c: Composer, modifier: Phrase, head: Phrase) -> Made:
    if head.named or modifier.each or head.each or modifier.ranking or head.parts:
        return
    if not {*modifier.classes}.isdisjoint(c.schema.profile.idioms.get("collections", ())) and (
        not modifier.sorts & head.sorts
    ):
        # "The Fruit collection" is the collection of that name, and none that has some fruit.
        return
    if not modifier.named and not modifier.open and modifier.sorts & head.sorts:
        # Two words for one class are one name, as in "Oscarpreis".
        repeats = modifier.things == head.things
        yield (
            c.add(head, modifier.things, sorts=modifier.sorts),
            feature("compound.same_class") if repeats else feature("compound.two_classes"),
        )
    elif modifier.open and not head.open and modifier.sorts & head.sorts & c.schema.nodes:
        yield c.add(replace(head, open=modifier.open), *modifier.things.conditions), 0.0
    elif modifier.named or not (modifier.open or head.open):
        for phrase, cost in link(c, head, modifier):
            yield phrase, cost * 0.8


@action
def restrict(c: Composer, head: Phrase, modifier: Modifier) -> Made:
    if head.named and c.schema.is_sprawling and modifier.function is not link:
        return
    if head.named and not head.parts and len(_terms(head)) == 1 and modifier.function is not link:
        return
    narrows_figure = modifier.function is link and is_figure(c, head)
    if is_test(head) or not (
        narrows_figure
        or head.open
        or head.sorts & c.schema.nodes
        or modifier.function.__name__ in _OF_VALUES
    ):
        return
    extra = feature("modifier.finite", modifier.finite) + feature(
        "modifier.of_one_thing", head.named and len(_terms(head)) == 1
    )
    for phrase, cost in c.apply(modifier, head):
        if not _is_of_own_name(c, phrase, modifier):
            yield phrase, cost + extra


def _is_of_own_name(c: Composer, phrase: Phrase, modifier: Modifier) -> bool:
    """The manager "of Ann" is not the manager whose name is Ann."""
    if modifier.function is not link or phrase.sorts & ~c.world.kinds.persons:
        return False
    other, *how = modifier.arguments
    is_name = isinstance(other, Phrase) and other.named and other.sorts & c.world.kinds.names
    if not isinstance(other, Phrase) or not is_name or True in how:
        return False
    links = (k for k in phrase.things.conditions if isinstance(k, Related))
    return any(k.relation.is_step and k.target == other.things for k in links)


@action
def premodified(c: Composer, modifier: Modifier, head: Phrase) -> Made:
    if not modifier.finite and not head.named and isinstance(modifier.arguments[0], Lexeme):
        yield from c.apply(modifier, head)


@action
def dated(c: Composer, time: Phrase, head: Phrase) -> Made:
    if not head.named:
        yield from link(c, head, time)


def _terms(phrase: Phrase) -> tuple[Term, ...]:
    return next((k.terms for k in phrase.things.conditions if isinstance(k, OneOf)), ())


@action
def either(c: Composer, left: Phrase, right: Phrase) -> Made:
    schema = c.schema
    if left.each or right.each or left.open != right.open or right.parts:
        return
    alike = left.sorts & right.sorts
    if not alike and not (left.sorts & schema.nodes and right.sorts & schema.nodes):
        return
    if left == right:
        yield left, 0.0
        return
    match left.things.only:
        case AnyOf(options):
            things = Things((AnyOf((*options, right.things)),))
        case _:
            things = Things((AnyOf((left.things, right.things)),))
    links = left.links | right.links if left.links and right.links else None
    if ANYTHING not in (left.things, right.things):
        phrase = Phrase(
            things, left.sorts | right.sorts, False, left.open, plural=True, links=links
        )
        lopsided = left.is_bare != right.is_bare or (left.named != right.named and not links)
        yield (
            phrase,
            feature("coordination.unlike", not alike) + feature("coordination.lopsided", lopsided),
        )


@action
def both(c: Composer, left: Phrase, right: Phrase) -> Made:
    for phrase, cost in either(c, left, right):
        yield replace(phrase, parts=(*(left.parts or (left,)), right)), cost


@action
def every(c: Composer, head: Phrase) -> Made:
    if not head.named:
        yield replace(head, each=True, plural=True), 0.0


@action
def different(c: Composer, head: Phrase) -> Made:
    yield replace(head, distinct=True), 0.0


@action
def numbered(c: Composer, number: Decimal, head: Phrase) -> Made:
    """The three longest rivers; all 27 members."""
    if (extreme := head.ranking) and extreme.count is None and is_count(number):
        yield c.add(head.unranked(), replace(extreme, count=int(number))), feature("amount.top")
    elif not head.named and any(
        abs(c.schema.size(k) - number) < number / 20 for k in c.schema.terms(head.sorts)
    ):
        yield head, feature("amount.size_of_class")


def is_count(number: Decimal) -> bool:
    return 1 <= number <= 1000 and number == int(number)


@action
def second_best(c: Composer, rank: int, head: Phrase) -> Made:
    if (extreme := head.ranking) and extreme.count is None and rank > 1:
        yield (
            c.add(head.unranked(), Ranking(extreme.measure, extreme.highest, 1, rank - 1)),
            0.0,
        )


@action
def ranked_by(
    c: Composer,
    head: Phrase,
    key: Attribute,
    degree: Degree | None = None,
    number: Decimal | None = None,
) -> Made:
    degree = degree or Degree("size", True)
    if degree.scale:
        # The key says what is measured, and the adjective only which end wins.
        more = degree.more == degree.scale.usages[0].entry.sense.covariant
        degree = replace(degree, kind="size", more=more, scale=None)
    if number is not None and is_count(number):
        degree = replace(degree, count=int(number))
    if degree.kind == "size" and (number is None or degree.count):
        yield from constrain(c, head, Constraint(key, degree=degree))


@action
def recalled(c: Composer, head: Phrase) -> Made:
    """That city; those rivers."""
    if head.is_bare and not head.named:
        for phrase, cost in c.antecedents():
            if phrase.sorts & head.sorts:
                yield phrase, cost


@action
def nth_row(c: Composer, rank: int) -> Made:
    if c.rows and rank <= len(c.rows) and isinstance(term := c.rows[rank - (rank > 0)], Iri):
        yield c.world.phrase(Things((OneOf((term,)),))), 0.0


@action
def that_one(c: Composer, modifier: Modifier) -> Made:
    """The one with the most rivers; those in Asia."""
    if c.last and not c.last.head.named:
        yield from c.apply(modifier, c.last.head.unranked())
