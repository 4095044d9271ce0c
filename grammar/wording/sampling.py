"""Meanings drawn at random, with those that compute, group and compare."""

from dataclasses import replace
from random import Random

from ..composition.conjunction import conjoin
from ..composition.world import World
from ..meaning.nodes import (
    COUNT,
    ITSELF,
    Aggregate,
    Arithmetic,
    Compare,
    Converted,
    DatePart,
    Elapsed,
    Function,
    Operation,
    Operator,
    Period,
    Ranking,
    Related,
    RelatedOnlyTo,
    RelatedToAll,
    Summary,
    Things,
    Value,
    narrowed,
)
from ..meaning.paths import SELF, chain, inverse, repeated
from ..meaning.questions import Groups, InCommon, Meaning, Order, Rows, Totals, Whether, WhetherAll
from ..schema.units import other_unit
from .facts import Edge, Facts
from .plain_sampling import PlainDrawer, members, one, require


class Drawer(PlainDrawer):
    def __init__(self, world: World, facts: Facts, random: Random, prominent: bool = False) -> None:
        super().__init__(world, facts, random, prominent)
        self.shapes += (
            *(self.best_ratio, self.difference, self.share, self.by_two_keys, self.best_of_each),
            *(self.per_period, self.busiest_period, self.time_between, self.two_measures),
            *(self.beyond_relative, self.same, self.in_common, self.only, self.to_all),
            *(self.whether_all, self.all_levels, self.converted),
        )

    def best_ratio(self, edge: Edge) -> Meaning:
        require(self._is_amount(edge))
        other = self._beside(edge, self._is_amount)
        ratio = Arithmetic(Operation.RATIO, Value(edge.relation), Value(other.relation))
        return Rows(members(edge.start, Ranking(ratio, self._random.random() < 0.6)))

    def difference(self, edge: Edge) -> Meaning:
        require(self._is_amount(edge) and self._world.paths.is_mostly_single(edge.relation))
        first, second = self._two_named(edge)
        value = Aggregate(Function.MAXIMUM, Value(edge.relation))
        return Totals(first, (Arithmetic(Operation.GAP, value, Summary(second, value)),))

    def share(self, edge: Edge) -> Meaning:
        require(self._is_measure(edge) or self._is_shared(edge))
        part = Aggregate(Function.COUNT, Value(narrowed(SELF, Things((self._condition(edge),)))))
        return Totals(members(edge.start), (Arithmetic(Operation.PERCENT, part, COUNT),))

    def by_two_keys(self, edge: Edge) -> Meaning:
        require(self._is_shared(edge))
        keys = (Value(edge.relation), Value(self._group(edge).relation))
        return Groups(members(edge.start), keys, (COUNT,))

    def best_of_each(self, edge: Edge) -> Meaning:
        key = Value(self._group(edge).relation)
        return Rows(members(edge.start, replace(self._extreme(edge), per=(key,))), (key, ITSELF))

    def per_period(self, edge: Edge) -> Meaning:
        key = self._period(edge)
        return Groups(members(edge.start), (key,), (COUNT,), order=(Order(key),))

    def busiest_period(self, edge: Edge) -> Meaning:
        return Groups(members(edge.start), (self._period(edge),), (), ranking=Ranking(COUNT))

    def time_between(self, edge: Edge) -> Meaning:
        require(self._is_date(edge) and self._is_named(edge.start))
        end = self._beside(edge, self._is_date)
        days = Elapsed(Period.DAY, Value(edge.relation), Value(end.relation))
        return Rows(one(self._fact(edge, 0)[0]), (days,))

    def two_measures(self, edge: Edge) -> Meaning:
        require(self._is_amount(edge))
        other, units = self._beside(edge, self._is_amount), self._world.kinds.units
        require(units.get(edge.step.property) == units.get(other.step.property))
        test = Compare(Value(edge.relation), Operator.GREATER, Value(other.relation))
        return Rows(members(edge.start, test))

    def beyond_relative(self, edge: Edge) -> Meaning:
        require(self._is_measure(edge))
        relative = self._beside(edge, lambda e: self._nests(e) and self._is_single(e))
        theirs = Value(chain(relative.relation, edge.relation))
        return Rows(members(edge.start, Compare(Value(edge.relation), Operator.GREATER, theirs)))

    def same(self, edge: Edge) -> Meaning:
        require(self._is_shared(edge))
        first, second = self._two_named(edge)
        theirs = Things((Related(inverse(edge.relation), second),))
        return Whether(conjoin(first, [Related(edge.relation, theirs)]))

    def in_common(self, edge: Edge) -> Meaning:
        return InCommon(*self._two_named(edge))

    def only(self, edge: Edge) -> Meaning:
        return Rows(members(edge.start, RelatedOnlyTo(edge.relation, self._some_ends(edge))))

    def to_all(self, edge: Edge) -> Meaning:
        require(self._is_many_to_one(edge))
        return Rows(members(edge.start, RelatedToAll(edge.relation, self._some_ends(edge))))

    def whether_all(self, edge: Edge) -> Meaning:
        return WhetherAll(members(edge.start), Things((self._comparison(edge),)))

    def all_levels(self, edge: Edge) -> Meaning:
        require(self._nests(edge) and self._is_single(edge))
        require(self._schema.profile.can_repeat(edge.step.property))
        return Rows(members(edge.start, Related(repeated(edge.relation), self._link(edge).target)))

    def converted(self, edge: Edge) -> Meaning:
        stated = self._world.kinds.units.get(edge.step.property, "")
        require(self._is_amount(edge) and self._is_named(edge.start) and bool(other_unit(stated)))
        column = Converted(Value(edge.relation), stated, other_unit(stated))
        return Rows(one(self._fact(edge, 0)[0]), (column,))

    def _two_named(self, edge: Edge) -> tuple[Things, Things]:
        require(self._is_named(edge.start))
        first, second = (one(self._fact(edge, 0)[0]) for _ in range(2))
        require(first != second)
        return first, second

    def _some_ends(self, edge: Edge) -> Things:
        require(not self._is_single(edge) and not edge.step.inverse)
        onward = self._onward(edge, self._is_shared)
        return members(onward.start, self._link(onward))

    def _period(self, edge: Edge) -> DatePart:
        require(self._is_date(edge))
        period = self._random.choice((Period.YEAR, Period.YEAR, Period.MONTH, Period.DECADE))
        return DatePart(period, Value(edge.relation))

    def _is_date(self, edge: Edge) -> bool:
        return bool(edge.sorts & self._schema.dates)

    def _is_single(self, edge: Edge) -> bool:
        return self._world.paths.is_mostly_single(edge.relation)

    @staticmethod
    def _nests(edge: Edge) -> bool:
        return edge.end == edge.start and not edge.step.inverse
