"""Links that the words leave vague: "in", "of", "with", "have", noun compounds."""

from dataclasses import replace

from ...kg.rdf.terms import XSD, Literal
from ..costs import feature
from ..meaning.nodes import (
    ANYTHING,
    Aggregate,
    At,
    Compare,
    Function,
    Not,
    OneOf,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    Where,
    is_computed,
    narrowed,
)
from ..meaning.paths import NO_PATH, SELF, Path, chain, inverse, repeated
from ..meaning.trees import find
from ..schema.paths import Route
from .attributes import bridged_relations, columns_for
from .composer import Composer
from .constraints import constrain, put_test
from .facts import is_figure, qualified
from .phrases import Attribute, Constraint, Made, Modifier, Phrase, Phrases, is_test
from .registry import action


def link(
    c: Composer, head: Phrase, other: Phrase, preposition: str = "", having: bool = False
) -> Phrases:
    if other.each or head.wildcard == "amount":
        return
    if head.wildcard == "what":
        yield from _contents(c, head, other) if preposition and not having else ()
        return
    if not having:
        narrowed_facts = list(qualified(c, head.closed, other))
        for things, cost in narrowed_facts:
            yield replace(head, things=things, open=NO_PATH), cost
        if is_figure(c, head) and (narrowed_facts or (is_test(other) and not head.open)):
            return
    if is_test(other):
        yield from _link_time(c, head, other)
        return
    if head.open and not having:
        owners = _owners(c, head, other)
        for relation, cost in owners:
            yield c.related(replace(head, open=relation), inverse(relation), other), cost
        if owners or not head.sorts & c.schema.nodes:
            return
    if not (head.sorts & c.schema.nodes or head.open) or not (
        other.sorts & c.schema.nodes
        or other.open
        or other.named
        or (find(other.things, OneOf) and not find(other.things, Related))
    ):
        return
    if other.open and not other.sorts & ~c.schema.flags and c.fit(head, other.open) is not None:
        true = Things((OneOf((Literal("true", XSD + "boolean"),)),))
        yield (
            c.add(head, Related(other.open, true), sorts=c.schema.domain(other.open)),
            feature("link.flag"),
        )
        return
    if other.open and (fit := c.fit(head, other.open)) is not None:
        relations = [(other.open, fit)]
    elif other.open and (other.named or not other.sorts & c.schema.nodes):
        relations = list(bridged_relations(c, head, other.open))
        other = replace(other, open=NO_PATH)
    else:
        relations = c.routes(_narrowed(c, head), other, preposition)
    if not relations and other.is_bare and not other.plural and _is_the_whole(c, other):
        yield head, feature("link.to_the_whole")
    # "With their price" asks for a column; that there is one at all is seldom the question.
    vacuous = feature(
        "link.vacuous", bool(other.open and other.things == ANYTHING and (having or not head.open))
    )
    for relation, cost in relations:
        yield (
            _having(c, head, relation, other) if having else c.related(head, relation, other),
            cost + vacuous,
        )


def _is_the_whole(c: Composer, phrase: Phrase) -> bool:
    """ "The building", in a graph of one building that links nothing to it."""
    sizes = [c.schema.size(iri) for it in phrase.classes for iri in c.schema.stated_classes(it)]
    others = c.schema.nodes & ~c.schema.untyped & ~phrase.sorts
    return sum(sizes) == 1 and not c.world.paths.between(phrase.sorts, others)


def _contents(c: Composer, head: Phrase, holder: Phrase) -> Phrases:
    """What is in the holder. Where several kinds of thing are, each is a rival reading."""
    if holder.links is None:
        return
    paths = c.world.paths
    things = Phrase(ANYTHING, c.schema.nodes & ~paths.junctions & ~holder.sorts & ~c.schema.untyped)
    inward = [
        route
        for route in paths.between(holder.sorts, things.sorts)[:4]
        if route.path.first.inverse and c.fits(holder, route.path)
    ]
    inward = _below(c, holder) or inward
    for cost, path in inward[:3]:
        doubt = feature("link.contents") + feature("guess.rival_link", len(inward) > 1)
        yield c.related(head, inverse(path), holder), feature("link.path", cost) + doubt


def _below(c: Composer, holder: Phrase) -> list[Route]:
    """Down a hierarchy, or else to the members of a collection."""
    down = [repeated(Path.of(step.reversed())) for step in c.schema.upward]
    members = [Path.along(prop) for prop in sorted(c.schema.profile.listing)]
    return [Route(0.4, path) for path in (*down, *members) if c.fits(holder, path)]


def _narrowed(c: Composer, head: Phrase) -> Phrase:
    return (
        replace(head, sorts=head.sorts & c.world.kinds.agents) if head.wildcard == "who" else head
    )


def _owners(c: Composer, head: Phrase, owner: Phrase) -> list[tuple[Path, float]]:
    if (cost := c.fit(owner, head.open)) is not None:
        return [(head.open, cost)]
    return list(bridged_relations(c, owner, head.open))


def _link_time(c: Composer, head: Phrase, time: Phrase) -> Phrases:
    """A date goes with what has already been said of the thing, before its other dates."""
    if time.sorts & c.schema.numbers:
        return
    if head.open and not head.sorts & c.schema.nodes:
        # "The price in 2020" is that of a thing of 2020.
        for owners, cost in _link_time(c, Phrase(ANYTHING, c.schema.domain(head.open)), time):
            yield c.related(head, inverse(head.open), owners), cost
        return
    doubt = feature("unexplained.order", bool(find(time.things, OneOf)))
    for relation, cost in time_relations(c, head, time):
        for conditions in put_test(c, time, Value(relation), head):
            yield c.add(head, *conditions), cost + doubt


def _names_an_agent(c: Composer, related: Related) -> bool:
    """Ann's papers since 2020 are not those of an Ann who was hired since then."""
    kinds = c.world.kinds
    lasting = c.schema.range(related.relation) & (kinds.agents | kinds.places)
    return related.relation.length == 1 and bool(lasting)


def time_relations(c: Composer, head: Phrase, time: Phrase) -> list[tuple[Path, float]]:
    said = {
        k.relation.start(1)
        for k in head.closed.conditions
        if isinstance(k, Related) and not _names_an_agent(c, k)
    }
    events = [
        (longer, cost * 0.6)
        for relation in sorted(said)
        if not c.world.paths.is_single_valued(relation)
        for longer, cost in c.onward(relation, time)
        if longer.length == 2
    ]
    return events + [(r, cost) for r, cost in c.routes(head, time) if r.length <= 2]


def _having(c: Composer, head: Phrase, relation: Path, other: Phrase) -> Phrase:
    """In "the coastal town with the tallest tower", only those towns' towers compete."""
    extreme, rest = other.ranking, other.unranked()
    if not extreme or head.ranking or extreme.count or extreme.measure.function or not rest.is_bare:
        return c.related(head, relation, other)
    target = rest.things if rest.open == relation else rest.closed
    if extreme.measure.path == SELF or find(extreme.measure, Where):
        return c.related(head, relation, other)
    measure = Value(chain(narrowed(relation, target), extreme.measure.path))
    return c.add(head, Ranking(measure, extreme.highest), sorts=c.schema.domain(relation))


@action
def linked(c: Composer, object: Phrase, preposition: str = "", having: str = "") -> Made:
    if not object.each:
        yield Modifier(link, (object, preposition, bool(having))), 0.0


@action
def joining(c: Composer, object: Phrase) -> Made:
    """The border between Peru and Chile."""
    if len(object.parts) == 2 and all(part.named for part in object.parts):
        yield Modifier(link, (object, "", True)), 0.0


@action
def having(c: Composer, object: Phrase | Constraint, finite: str = "yes") -> Made:
    if isinstance(object, Constraint):
        yield Modifier(constrain, (object,), bool(finite)), 0.0
    elif not object.each:
        yield Modifier(link, (object, "", True), bool(finite)), 0.0


@action
def having_then(c: Composer, time: Phrase, object: Constraint) -> Made:
    """Hatte 2020 den höchsten Umsatz."""
    yield Modifier(_have_at, (time, object), True), 0.0


def _have_at(c: Composer, head: Phrase, time: Phrase, constraint: Constraint) -> Phrases:
    for phrase, cost in constrain(c, head, constraint):
        yield from ((dated, cost + more) for dated, more in link(c, phrase, time))


@action
def sharing(c: Composer, attribute: Attribute, other: Phrase | Value, operator: str = "=") -> Made:
    """In the same department as Ann, or as their manager."""
    if isinstance(other, Value):
        yield Modifier(_share_with_own, (attribute, other.path, Operator(operator))), 0.0
    elif not other.each and not attribute.function and operator == "=":
        yield Modifier(_share, (attribute, other)), 0.0


def _share_with_own(
    c: Composer, head: Phrase, attribute: Attribute, relative: Path, operator: Operator
) -> Phrases:
    for column, _, cost in columns_for(c, attribute, head) if c.fits(head, relative) else ():
        if column.path.steps and c.schema.follow(chain(relative, column.path), head.sorts):
            theirs = (
                Value(chain(relative, column.path))
                if isinstance(column, Value)
                else At(relative, column)
            )
            yield c.add(head, Compare(column, operator, theirs)), cost


def _share(c: Composer, head: Phrase, attribute: Attribute, other: Phrase) -> Phrases:
    if head.sorts & other.sorts:
        for column, _, cost in columns_for(c, attribute, other):
            if is_computed(column):
                same = Compare(
                    column,
                    Operator.EQUAL,
                    Summary(other.closed, Aggregate(Function.MAXIMUM, column)),
                )
                yield c.add(head, same, Not(other.closed), sorts=other.sorts), cost
            elif column.path != SELF:
                theirs = Things((Related(inverse(column.path), other.closed),))
                shared = Related(column.path, theirs)
                yield c.add(head, shared, Not(other.closed), sorts=other.sorts), cost


@action
def made_by(c: Composer, maker: Phrase) -> Made:
    if not maker.each:
        yield Modifier(_be_made_by, (maker,)), 0.0


def _be_made_by(c: Composer, head: Phrase, maker: Phrase) -> Phrases:
    for rank, step in enumerate(c.world.kinds.makers):
        relation = Path.of(step)
        if c.fits(head, relation) and c.fits(maker, inverse(relation)):
            yield c.related(head, relation, maker), feature("link.maker_rank", rank)


@action
def at_time(c: Composer, time: Phrase) -> Made:
    yield Modifier(link, (time,)), 0.0


@action
def lacking(c: Composer, object: Phrase) -> Made:
    yield Modifier(negate, (Modifier(link, (object, "", True)),)), 0.0


def added_by(c: Composer, head: Phrase, modifier: Modifier) -> Phrases:
    """What the modifier alone says of the head."""
    bare = replace(head.classes_only(), open=NO_PATH)
    if head.open and not head.sorts & c.schema.nodes:
        bare = replace(bare, open=head.open)
    for phrase, cost in c.apply(modifier, bare):
        said = phrase.keeping(lambda k: k not in bare.things.conditions)
        if said.things.conditions and not said.ranking:
            yield said, cost


def negate(c: Composer, head: Phrase, modifier: Modifier) -> Phrases:
    for said, cost in added_by(c, head, modifier):
        yield c.add(head, Not(said.things)), cost
