"""Bringing the numbers of a question, of the graph and of the answer to the same units."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from ...kg.rdf.terms import XSD, Literal
from ..composition.amounts import literal
from ..composition.phrases import Table
from ..composition.world import World
from ..meaning.nodes import (
    ITSELF,
    Aggregate,
    Arithmetic,
    At,
    Compare,
    Converted,
    Expression,
    Function,
    Operand,
    Operation,
    Related,
    Summary,
    Value,
    applying,
    is_filter,
    plain,
)
from ..meaning.paths import Step, inverse
from ..meaning.trees import find, rewrite
from ..parsing.chart import Leaf
from ..schema.units import conversion, is_convertible

_NUMBERS = (XSD + "integer", XSD + "decimal")
_ADDING = (Operation.PLUS, Operation.MINUS, Operation.GAP)
_SECOND = "unit_second"
_DIGITS = 12


class _UnitsDifferError(Exception):
    """Two quantities that must be in one unit cannot be brought to it."""


def in_stated_units(world: World, table: Table, words: Iterable[Leaf]) -> Table | None:
    """`words` are all the question's. None if its units cannot be reconciled with the graph's."""
    if not (world.kinds.units or world.kinds.scales or world.schema.durations):
        return table
    try:
        return _Conversion(world, list(words)).of(table)
    except _UnitsDifferError:
        return None


class _Conversion:
    def __init__(self, world: World, words: list[Leaf]) -> None:
        self._world, self._units = world, world.kinds.units
        units = [leaf for leaf in words if leaf.category == "unit"]
        # "Degrees Fahrenheit" are not also "degrees".
        typed = [u for u in units if not any(k.start == u.start and k.end > u.end for k in units)]
        numbers = [leaf for leaf in words if leaf.category == "number"]
        # Each number with a unit that follows it. A word such as "pound" is several units.
        self._amounts = [(n.value, u.value) for n in numbers for u in typed if u.start == n.end]
        self._typed = {
            leaf.start: {k.value for k in typed if k.start == leaf.start} for leaf in typed
        }
        self._loose = [k.value for k in typed if all(k.start != n.end for n in numbers)]
        self._used: set[str] = set()

    def of(self, table: Table) -> Table:
        parts = (
            table.head.things,
            table.columns,
            table.tests,
            table.ranking,
            table.order,
            table.claim,
        )
        things, columns, tests, ranking, order, claim = rewrite(parts, self._reconciled)
        made = replace(
            table,
            head=replace(table.head, things=things),
            columns=tuple(map(self._as_asked, columns)),
            tests=tests,
            ranking=ranking,
            order=order,
            claim=claim,
        )
        stated = {self._units.get(step.property) for step in find(made.meaning, Step)} - {None}
        # With no stated unit at all, the reply says that the numbers were taken as they are.
        if stated and any(units.isdisjoint(self._used | stated) for units in self._typed.values()):
            raise _UnitsDifferError
        return made

    def _unit(self, operand: Operand) -> str | None:
        match operand:
            case Value(path) if path.steps:
                return self._units.get(path.last.property)
            case Aggregate(function, of) if function is not Function.COUNT:
                return self._unit(of)
            case Summary(things, figure) if plain(figure) == ITSELF and isinstance(
                things.only, Related
            ):
                return self._unit(applying(figure.function, Value(inverse(things.only.relation))))
            case Summary(_, of) | At(_, of):
                return self._unit(of)
            case Arithmetic(operation, left) if operation in _ADDING:
                return self._unit(left)
            case Arithmetic(Operation.TIMES | Operation.RATIO, left, Literal()):
                return self._unit(left)
            case Converted(_, _, wanted):
                return wanted
        return None

    def _reconciled(self, node: object) -> object:
        match node:
            case Related(relation, target) if relation.steps and any(
                map(is_filter, target.conditions)
            ):

                def tested(test: object) -> object:
                    if isinstance(test, Compare) and test.measure == ITSELF:
                        return self._compared(test, Value(relation))
                    return self._reconciled(test)

                return Related(relation, rewrite(target, tested))
            case Compare(measure):
                return self._compared(node, measure)
            case Arithmetic(operation, left, right) if not isinstance(right, Literal):
                left, right = rewrite((left, right), self._reconciled)
                return Arithmetic(
                    operation, left, self._in_unit_of(left, right, operation in _ADDING)
                )
        return None

    def _compared(self, test: Compare, measure: Expression) -> Compare:
        left, right = rewrite((test.measure, test.value), self._reconciled)
        if not isinstance(right, Literal):
            return Compare(left, test.operator, self._in_unit_of(measure, right, True))
        if right.datatype not in _NUMBERS:
            return test
        number, stated = Decimal(right.value), self._unit(measure)
        beside = [unit for amount, unit in self._amounts if amount == number]
        # In "between 5 and 10 miles", the one unit is that of both.
        units = beside or [unit for _, unit in self._amounts] + self._loose
        if stated and stated not in units:
            if typed := next((unit for unit in units if is_convertible(unit, stated)), None):
                factor, offset = conversion(typed, stated)
                number = Decimal(f"{number * factor + offset:.{_DIGITS}g}").normalize()
                self._used.add(typed)
            elif beside:
                raise _UnitsDifferError
        elif beside and not stated and self._is_of_another(beside, measure):
            raise _UnitsDifferError
        is_stored = isinstance(plain(measure), Value) and measure.function is not Function.COUNT
        scale = (
            is_stored
            and measure.path.steps
            and self._world.kinds.scales.get(measure.path.last.property)
        )
        # Asked of a "cost in millions", five million is five.
        if scale and abs(number) >= scale // 10:
            number /= scale
        return Compare(left, test.operator, literal(number))

    def _is_of_another(self, units: list[str], measure: Expression) -> bool:
        """Square miles are no population, where the graph has an area in square kilometres."""
        if not (isinstance(plain(measure), Value) and measure.path.steps):
            return False
        own = self._world.kinds.measured_in.get(measure.path.last.property, frozenset())
        others = {*self._units.values()}
        return own.isdisjoint(units) and any(is_convertible(k, o) for k in units for o in others)

    def _in_unit_of(self, left: Expression, right: Expression, must: bool) -> Expression:
        wanted, stated = self._unit(left), self._unit(right)
        if wanted and stated and wanted != stated:
            if is_convertible(stated, wanted):
                return Converted(right, stated, wanted)
            if must:
                raise _UnitsDifferError
        return right

    def _as_asked(self, column: Expression) -> Expression:
        stated = self._unit(column)
        is_stored = isinstance(plain(column), Value) and column.function is not Function.COUNT
        if (
            is_stored
            and column.path.steps
            and self._world.schema.range(column.path) & self._world.schema.durations
        ):
            stated = _SECOND
        elif stated in self._loose:
            return column
        wanted = next(
            (unit for unit in self._loose if stated and is_convertible(stated, unit)), None
        )
        if not (stated and wanted):
            return column
        self._used.add(wanted)
        return Converted(column, stated, wanted)
