"""Plain meanings, drawn at random from a graph's profile and data."""

from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from itertools import count
from random import Random

from ...kg.rdf.terms import XSD, Iri, Literal, Term
from ..composition.conjunction import conjoin
from ..composition.world import World
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Aggregate,
    Compare,
    Condition,
    Expression,
    Function,
    IsA,
    Not,
    OneOf,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import Path, chain, inverse
from ..meaning.questions import Meaning, Order, Rows, Totals, Whether
from .facts import Edge, Facts

_SUMMARIES = (Function.AVERAGE, Function.SUM, Function.MAXIMUM, Function.MINIMUM)
_OPERATORS = (Operator.GREATER, Operator.GREATER, Operator.LESS, Operator.AT_LEAST)
_FEW_VALUES = 0.5
_SHORT_NAME = 28


class UnfitError(Exception):
    """The edge, or the data behind it, does not lend itself to this shape of question."""


def one(term: Term) -> Things:
    return Things((OneOf((term,)),))


def members(iri: str, *said: Condition | Ranking) -> Things:
    conditions = (part for part in said if not isinstance(part, Ranking))
    ranking = next((part for part in said if isinstance(part, Ranking)), None)
    return conjoin(Things((IsA((iri,)),), ranking), conditions)


class PlainDrawer:
    """Each shape makes a meaning that uses a given edge."""

    def __init__(self, world: World, facts: Facts, random: Random, prominent: bool = False) -> None:
        self._world, self._schema, self._facts = world, world.schema, facts
        self._random, self._prominent = random, prominent
        self.shapes: tuple[Callable[[Edge], Meaning], ...] = (
            *(self.value_of, self.linked_to, self.counted, self.best, self.compared),
            *(self.summarised, self.whether, self.two_hops, self.most, self.lacking),
            *(self.grouped, self.best_among, self.value_of_best, self.top, self.both),
            *(self.beyond_another, self.linked_to_many, self.two_values, self.ordered),
            self.through,
        )

    def meanings(self) -> Iterator[Meaning | None]:
        """Endless, with None for a miss. Every edge is met before any is met again."""
        edges = [edge for own in self._facts.edges.values() for edge in own]
        self._random.shuffle(edges)
        # In a large schema, each property has its turn before any has a second.
        turns: dict[object, int] = {}
        for edge in edges:
            turns[edge] = turns[edge.step] = turns.get(edge.step, -1) + 1
        edges.sort(key=turns.__getitem__)
        for lap in count() if edges else ():
            for edge in edges:
                shape = self.shapes[lap] if lap < 2 else self._random.choice(self.shapes)
                yield self.attempt(shape, edge)

    @staticmethod
    def attempt(shape: Callable[[Edge], Meaning], edge: Edge) -> Meaning | None:
        try:
            return shape(edge)
        except UnfitError:
            return None

    def value_of(self, edge: Edge, start: Term | None = None) -> Meaning:
        start = start or self._fact(edge, 0)[0]
        require(self._is_named(edge.start) and edge.step not in self._naming(edge.start).steps)
        back = Related(inverse(edge.relation), one(start))
        return Rows(members(edge.end, back) if edge.step.inverse and edge.end else Things((back,)))

    def linked_to(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, self._link(edge)))

    def counted(self, edge: Edge) -> Meaning:
        if self._random.random() < 0.1:
            return Totals(members(edge.start), (COUNT,))
        require(self._is_measure(edge) or self._is_many_to_one(edge))
        return Totals(members(edge.start, self._condition(edge)), (COUNT,))

    def best(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, self._extreme(edge)))

    def top(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, self._extreme(edge, self._random.choice((3, 5, 10)))))

    def best_among(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, self._extreme(edge), self._link(self._group(edge))))

    def value_of_best(self, edge: Edge) -> Meaning:
        other = self._beside(edge, lambda e: not e.step.inverse)
        return Rows(Things((Related(inverse(other.relation), self.best(edge).things),)))

    def compared(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, self._comparison(edge)))

    def beyond_another(self, edge: Edge) -> Meaning:
        require(self._is_amount(edge) and self._is_named(edge.start))
        rival = Summary(
            one(self._fact(edge, 0)[0]), Aggregate(Function.MAXIMUM, Value(edge.relation))
        )
        return Rows(members(edge.start, Compare(Value(edge.relation), Operator.GREATER, rival)))

    def summarised(self, edge: Edge) -> Meaning:
        require(self._is_amount(edge))
        column = Aggregate(self._random.choice(_SUMMARIES), Value(edge.relation))
        conditions = [self._link(self._group(edge))] if self._random.random() < 0.6 else []
        return Totals(members(edge.start, *conditions), (column,))

    def whether(self, edge: Edge) -> Meaning:
        require(self._is_named(edge.start))
        return Whether(conjoin(one(self._fact(edge, 0)[0]), [self._condition(edge)]))

    def two_hops(self, edge: Edge) -> Meaning:
        require(not edge.step.inverse)
        onward = self._onward(edge, lambda e: not e.step.inverse)
        return Rows(Things((Related(inverse(onward.relation), self.value_of(edge).things),)))

    def through(self, edge: Edge) -> Meaning:
        onward = self._onward(edge, lambda e: not e.step.inverse)
        target = members(onward.start, self._condition(onward))
        return Rows(members(edge.start, Related(edge.relation, target)))

    def most(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, Ranking(self._count(edge))))

    def linked_to_many(self, edge: Edge) -> Meaning:
        limit = Literal(str(self._random.randint(1, 4)), XSD + "integer")
        return Rows(members(edge.start, Compare(self._count(edge), Operator.GREATER, limit)))

    def lacking(self, edge: Edge) -> Meaning:
        link = Related(edge.relation, self._any_end(edge))
        if self._random.random() < 0.4:
            link = self._link(edge)
        return Rows(members(edge.start, Not(Things((link,)))))

    def grouped(self, edge: Edge) -> Meaning:
        column = self._count(edge)
        if self._random.random() < 0.4:
            value = self._onward(edge, self._is_amount).relation
            column = Aggregate(self._random.choice(_SUMMARIES), Value(chain(column.path, value)))
        return Rows(members(edge.start), (ITSELF, column))

    def both(self, edge: Edge) -> Meaning:
        link = self._link(self._group(edge))
        return Rows(members(edge.start, link, self._condition(edge)))

    def two_values(self, edge: Edge) -> Meaning:
        require(not edge.step.inverse and self._is_named(edge.start))
        other = self._beside(edge, lambda e: not e.step.inverse)
        return Rows(one(self._fact(edge, 0)[0]), (Value(edge.relation), Value(other.relation)))

    def ordered(self, edge: Edge) -> Meaning:
        require(self._is_measure(edge))
        order = Order(Value(edge.relation), self._random.random() < 0.6)
        return Rows(members(edge.start, self._link(self._group(edge))), order=(order,))

    def _condition(self, edge: Edge) -> Condition:
        return self._comparison(edge) if self._is_measure(edge) else self._link(edge)

    def _link(self, edge: Edge) -> Related:
        require(not self._is_measure(edge) and (edge.end is None or self._is_named(edge.end)))
        return Related(edge.relation, one(self._fact(edge, 1)[1]))

    def _extreme(self, edge: Edge, count: int | None = None) -> Ranking:
        require(self._is_measure(edge))
        return Ranking(Value(edge.relation), self._prominent or self._random.random() < 0.6, count)

    def _count(self, edge: Edge) -> Expression:
        require(not self._world.paths.is_mostly_single(edge.relation) and edge.end is not None)
        return Aggregate(Function.COUNT, Value(narrowed(edge.relation, self._any_end(edge))))

    def _any_end(self, edge: Edge) -> Things:
        mixed = self._schema.follow(edge.relation, self._schema.sort_of(edge.start)) != edge.sorts
        return members(edge.end) if edge.end and (edge.step.inverse or not mixed) else ANYTHING

    def _comparison(self, edge: Edge) -> Compare:
        require(self._is_measure(edge))
        text, operator = self._fact(edge, 1)[1].value, self._random.choice(_OPERATORS)
        if edge.sorts & self._schema.times:
            require(text[:4].isdigit() and text[0] in "12")
            return Compare(Value(edge.relation), operator, Literal(text[:4], XSD + "gYear"))
        try:
            rounded = Decimal(f"{Decimal(text):.1e}").normalize()
        except InvalidOperation:
            raise UnfitError from None
        require(rounded.is_finite() and abs(rounded.adjusted()) < 15)
        datatype = "integer" if rounded == rounded.to_integral() else "decimal"
        return Compare(Value(edge.relation), operator, Literal(f"{rounded:f}", XSD + datatype))

    def _fact(self, edge: Edge, side: int) -> tuple[Term, Term]:
        facts = self._facts.of(edge)
        require(bool(facts))
        if not self._prominent:
            return self._random.choice(facts)
        some = self._random.sample(facts, min(len(facts), 12))
        best = max(some, key=lambda fact: self._prominence(fact[side]))
        require(self._prominence(best[side])[0])
        return best

    def _prominence(self, term: Term) -> tuple[bool, int]:
        """A long name makes a suggestion hard to read."""
        if not isinstance(term, Iri):
            return len(term.value) <= _SHORT_NAME, 0
        entity = self._world.names.entity(term.value)
        return len(entity.name) <= _SHORT_NAME, entity.prominence

    def _beside(self, edge: Edge, fits: Callable[[Edge], bool]) -> Edge:
        return self._pick(edge.start, edge, fits)

    def _onward(self, edge: Edge, fits: Callable[[Edge], bool]) -> Edge:
        return self._pick(edge.end or "", edge, fits)

    def _group(self, edge: Edge) -> Edge:
        """Another edge of the class, whose values many members share."""
        return self._beside(edge, self._is_shared)

    def _pick(self, iri: str, used: Edge, fits: Callable[[Edge], bool]) -> Edge:
        edges = self._facts.edges.get(iri, ())
        options = [e for e in edges if e.step.property != used.step.property and fits(e)]
        require(bool(options))
        return self._random.choices(options, [e.triples for e in options])[0]

    def _is_shared(self, edge: Edge) -> bool:
        used = self._schema.profile.properties[edge.step.property]
        shared = used.distinct_objects <= _FEW_VALUES * used.triples
        return shared and not edge.step.inverse and not self._is_measure(edge)

    def _is_many_to_one(self, edge: Edge) -> bool:
        return not self._world.paths.is_mostly_single(inverse(edge.relation))

    def _naming(self, iri: str) -> Path:
        return self._world.paths.naming(self._schema.sort_of(iri))

    def _is_named(self, iri: str) -> bool:
        return bool(self._naming(iri))

    def _is_measure(self, edge: Edge) -> bool:
        is_flag = self._schema.profile.properties[edge.step.property].distinct_objects <= 2
        is_ordered = edge.sorts & self._schema.ordered & ~self._world.kinds.identifiers
        return bool(is_ordered) and not is_flag

    def _is_amount(self, edge: Edge) -> bool:
        return self._is_measure(edge) and bool(edge.sorts & self._schema.numbers)


def require(condition: bool) -> None:
    if not condition:
        raise UnfitError
