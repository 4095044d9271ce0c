"""Expressions, and the keys by which their values are compared and ordered."""

from dataclasses import replace
from decimal import Decimal

from ...kg.rdf.terms import XSD, Literal, local_name
from ..meaning.nodes import (
    COUNT,
    Aggregate,
    Arithmetic,
    At,
    Compare,
    Converted,
    DatePart,
    Elapsed,
    Expression,
    Function,
    Operand,
    Operation,
    Period,
    Summary,
    Value,
    by_holder,
)
from ..meaning.paths import Path
from ..schema.typecheck import DATE, NUMBER, TEXT, Type, type_of, type_of_path
from ..schema.units import conversion, seconds_in
from ..schema.values import ValueKind
from .scope import Patterns, Scope, moves
from .values import Computed, Readings, readable
from .writer import Lines, block, filters, is_variable, stem, subselect

_TODAY = "SUBSTR(STR(NOW()), 1, 10)"
_SIGNS = {Operation.PLUS: "+", Operation.MINUS: "-", Operation.GAP: "-"}
_NAMES = {
    Operation.PLUS: "sum",
    Operation.MINUS: "difference",
    Operation.GAP: "difference",
    Operation.TIMES: "product",
    Operation.RATIO: "ratio",
    Operation.PERCENT: "percentage",
}


class Expressions:
    def __init__(self, patterns: Patterns) -> None:
        self._patterns, self._schema, self._writer = patterns, patterns.schema, patterns.writer
        self._read = Readings(patterns.writer)

    def value(self, scope: Scope, operand: Operand, at: tuple[str, Type] | None = None) -> Computed:
        """The patterns that it needs are added to the scope. `at` is a node other than its own."""
        node, own = at or (scope.node, scope.type)
        if isinstance(operand, Literal):
            return self._constant(operand)
        if isinstance(operand, Value) and not scope.members:
            found = type_of_path(self._schema, operand.path, own)
            reached = self.follow(scope, node, own, operand.path)
            if found and found.kind is ValueKind.BOOLEAN and found.is_irregular:
                # Virtuoso takes a missing value for the empty text, and so for false.
                guards = (f"BOUND({reached})",) if scope.is_lenient else ()
                return Computed(self._read.flag(reached), found, guards)
            return Computed(reached, found, is_stored=True)
        if (node, operand) not in scope.known:
            scope.known[node, operand] = self._computed(scope, operand, node, own)
        return scope.known[node, operand]

    def follow(self, scope: Scope, node: str, own: Type, path: Path) -> str:
        holder = node
        for move in moves(path):
            if (node, move) not in scope.stops:
                scope.stops[node, move], lines = self._patterns.reach(node, own, move)
                scope.lines += lines
            holder, node = node, scope.stops[node, move]
            own = type_of_path(self._schema, move, own)
        scope.holders |= dict.fromkeys((holder, node))
        return node

    def shown(self, scope: Scope, expression: Expression) -> str:
        """The variable of a column. A stored value is shown as it is, even if ill-formed."""
        value = self.value(scope, expression)
        text = value.text
        if value.kind is ValueKind.DURATION and not value.is_stored:
            text = self._read.duration(scope.bind(self._writer, text, "seconds"))
        if value.guards and scope.is_lenient:
            # With the branches the other way round, Virtuoso also blanks rows that pass.
            text = f"IF(!({' && '.join(dict.fromkeys(value.guards))}), ?missing, {text})"
        else:
            scope.lines += filters(value.guards)
        return scope.bind(self._writer, text, self._name(expression))

    def key(self, scope: Scope, value: Computed, like: Type = None) -> Computed:
        """The value in one datatype, since ordering a mix of them is undefined, and may abort.

        `like` is the type of what it will be compared with.
        """
        kinds = {value.kind, like.kind if like else value.kind}
        guards = self._guards(value)
        if value.kind in (None, ValueKind.TEXT, ValueKind.BOOLEAN):
            return Computed(f"STR({value.text})", TEXT, guards)
        if kinds != {ValueKind.DATE}:
            is_date = value.kind is ValueKind.DATE
            text = self._read.year(value) if is_date else self._read.number(value)
        elif any(one and one.has_time for one in (value.type, like)):
            name = stem(value.text)
            written = scope.bind(self._writer, self._read.timestamp(value), f"{name}_text")
            text = self._read.instant(written)
        else:
            text = self._read.day(value)
        if text != value.text:
            text = scope.bind(self._writer, text, f"{stem(value.text)}_key")
        return Computed(text, NUMBER, guards)

    def comparison(self, scope: Scope, compare: Compare) -> list[str]:
        """The tests that must all hold."""
        left, operator, other = self.value(scope, compare.measure), compare.operator, compare.value
        if (
            isinstance(other, Literal)
            and other.datatype == XSD + "date"
            and left.kind is ValueKind.DATE
        ):
            # A day is meant as the graph writes it, whatever the time zone.
            day = int(other.value.replace("-", ""))
            return [*self._guards(left), f"{self._read.day(left)} {operator} {day:d}"]
        right = self.value(scope, other)
        if left.kind is None or right.kind is None:
            return [f"{left.text} {operator} {right.text}"]
        if isinstance(other, Literal) and left.type and left.type.datatypes == {XSD + "float"}:
            # Virtuoso would compare the float as a double, and find 0.1 unequal to 0.1.
            right = replace(right, text=self._writer.cast("float", right.text))
        first, second = self.key(scope, left, right.type), self.key(scope, right, left.type)
        return [*first.guards, *second.guards, f"{first.text} {operator} {second.text}"]

    def _guards(self, value: Computed) -> tuple[str, ...]:
        return value.guards + (readable(value.text, value.type) if value.is_stored else ())

    def _constant(self, literal: Literal) -> Computed:
        found = type_of(self._schema, literal)
        if found and found.kind is ValueKind.DURATION:
            return Computed(_decimal(seconds_in(literal.value)), found)
        if literal.datatype == XSD + "gYear":
            return Computed(f"{int(literal.value):d}", found)
        is_date = literal.datatype == XSD + "date"
        return Computed(self._writer.term(Literal(literal.value) if is_date else literal), found)

    def _computed(self, scope: Scope, expression: Expression, node: str, own: Type) -> Computed:
        def part(operand: Operand) -> Computed:
            return self.value(scope, operand, (node, own))

        found = type_of(self._schema, expression, own)
        match expression:
            case At(way, of):
                reached = self.follow(scope, node, own, way), type_of_path(self._schema, way, own)
                return self.value(scope, of, reached)
            case Summary(things, figure):
                things, figure = by_holder(things, figure)
                value, lines = self._aggregate(self._patterns.scope(things, (figure,)), (), figure)
                scope.lines += lines
                return value
            case Aggregate():
                return self._for_each(scope, expression, node, own)
            case Arithmetic(operation, left, right):
                return replace(
                    self._arithmetic(scope, operation, part(left), part(right)), type=found
                )
            case Converted(of, stated, wanted):
                amount, (factor, offset) = self.key(scope, part(of)), conversion(stated, wanted)
                shifted = f" + {_decimal(offset)}" if offset else ""
                return replace(amount, text=f"({_product(amount.text, _decimal(factor))}{shifted})")
            case DatePart(period, of):
                date = part(of)
                return Computed(self._period(period, date), found, self._guards(date))
            case Elapsed(period, start, end, ongoing):
                until = Computed(_TODAY, DATE)
                if end and ongoing:
                    until = self._or_today(scope, end, node, own)
                return self._elapsed(
                    scope, period, part(start), part(end) if end and not ongoing else until
                )
        raise ValueError("A group has no values but its keys and its aggregates.")

    def _for_each(self, scope: Scope, figure: Aggregate, node: str, own: Type) -> Computed:
        """The aggregate of each group, or of each thing."""
        if scope.members:
            keys, inner = scope.keys, scope.members.copy()
        else:
            keys, inner = (node,) if is_variable(node) else (), Scope(node, own)
        value, lines = self._aggregate(inner, keys, figure)
        scope.holders[node] = None
        is_count = figure.function is Function.COUNT
        is_never_empty = not keys or (scope.members and figure == COUNT)
        if is_never_empty or (scope.skips_zero if is_count else not scope.is_lenient):
            scope.lines += lines
            return value
        scope.lines += ["OPTIONAL " + lines[0], *lines[1:]]
        return replace(value, text=f"COALESCE({value.text}, 0)") if is_count else value

    def _aggregate(
        self, inner: Scope, keys: tuple[str, ...], figure: Aggregate
    ) -> tuple[Computed, Lines]:
        """A subquery with the keys and the figure. With no keys, it always has one row."""
        function, value = figure.function, self.value(inner, figure.of)
        result = self._writer.variable(self._name(figure))

        def grouped(expression: str, variable: str, lines: Lines) -> Lines:
            closing = f"GROUP BY {' '.join(keys)}" if keys else ""
            return subselect(" ".join([*keys, f"({expression} AS {variable})"]), lines, closing)

        if function is Function.COUNT:
            counted = inner.bind(self._writer, value.text, "value")
            lines = inner.lines + filters(value.guards)
            return Computed(result), grouped(f"COUNT(DISTINCT {counted})", result, lines)
        key, name = self.key(inner, value), function.upper()
        if value.kind is ValueKind.DATE:
            # The date is given as the graph has it, and not as its key.
            lines, best = inner.lines + filters(key.guards), self._writer.variable("best")
            found = [*grouped(f"{name}({key.text})", best, lines), *block("", lines)]
            found.append(f"FILTER({key.text} = {best})")
            return replace(value, text=result, guards=()), grouped(
                f"SAMPLE({value.text})", result, found
            )
        amount = inner.bind(self._writer, key.text, "value")
        lines, expression = inner.lines + filters(key.guards), f"{name}({amount})"
        if function in (Function.SUM, Function.AVERAGE):
            once = dict.fromkeys(filter(is_variable, (*keys, *inner.holders, amount)))
            lines = subselect(f"DISTINCT {' '.join(once)}", lines)
            if not keys:
                # The standard gives 0 for no values, which would pass for an answer.
                expression = f"IF(COUNT(*) > 0, {expression}, MAX({amount}))"
        computed = value.type if value.kind in (ValueKind.TEXT, ValueKind.DURATION) else key.type
        if value.type and value.kind is ValueKind.YEAR:
            computed = replace(value.type, datatypes=NUMBER.datatypes)
        return Computed(result, computed), grouped(expression, result, lines)

    def _arithmetic(
        self, scope: Scope, operation: Operation, left: Computed, right: Computed
    ) -> Computed:
        first, second = self.key(scope, left), self.key(scope, right)
        guards = first.guards + second.guards
        if operation is Operation.TIMES:
            return Computed(_product(first.text, second.text), NUMBER, guards)
        if operation in _SIGNS:
            text = f"({first.text} {_SIGNS[operation]} {second.text})"
            return Computed(f"ABS{text}" if operation is Operation.GAP else text, NUMBER, guards)
        # Virtuoso rounds a quotient of integers, and may divide before it filters.
        scale = "100.0" if operation is Operation.PERCENT else "1.0"
        text = f"({scale} * {first.text} / IF({second.text} = 0, 1, {second.text}))"
        return Computed(text, NUMBER, (*guards, f"{second.text} != 0"))

    def _period(self, period: Period, date: Computed) -> str:
        year = self._read.year(date)
        match period:
            case Period.CENTURY:
                return self._writer.cast("integer", f"FLOOR(({year} + 99) / 100.0)")
            case Period.DECADE:
                return self._writer.cast("integer", f"FLOOR({year} / 10.0) * 10")
            case Period.MONTH:
                return self._read.month_text(date)
            case Period.MONTH_OF_YEAR:
                return self._read.month(date)
            case Period.DAY:
                return self._read.day_text(date)
        return year

    def _or_today(self, scope: Scope, end: Expression, node: str, own: Type) -> Computed:
        inner = Scope(node, own)
        value = self.value(inner, end)
        scope.lines += block("OPTIONAL", inner.lines)
        text = f"IF(BOUND({value.text}), STR({value.text}), {_TODAY})"
        found = value.type and value.type | DATE
        return Computed(scope.bind(self._writer, text, "until"), found, is_stored=True)

    def _elapsed(self, scope: Scope, period: Period, start: Computed, end: Computed) -> Computed:
        read, guards = self._read, self._guards(start) + self._guards(end)
        if period is Period.DAY:
            text = f"{self._day_number(scope, end)} - {self._day_number(scope, start)}"
            return Computed(self._writer.cast("integer", text), NUMBER, guards)
        text = f"{read.year(end)} - {read.year(start)}"
        if period is Period.MONTH:
            early = f"{read.day_of_month(end)} < {read.day_of_month(start)}"
            text = f"({text}) * 12 + {read.month(end)} - {read.month(start)} - IF({early}, 1, 0)"
        elif start.kind is end.kind is ValueKind.DATE:
            text += f" - IF({read.day_in_year(end)} < {read.day_in_year(start)}, 1, 0)"
        return Computed(f"({text})", NUMBER, guards)

    def _day_number(self, scope: Scope, date: Computed) -> str:
        """SPARQL 1.1 cannot subtract dates. Years here begin in March, so the leap day is last."""
        read, name = self._read, stem(date.text)
        month = scope.bind(self._writer, read.month(date), f"{name}_month")
        year = scope.bind(
            self._writer, f"{read.year(date)} - IF({month} < 3, 1, 0)", f"{name}_year"
        )
        leaps = f"FLOOR({year} / 4.0) - FLOOR({year} / 100.0) + FLOOR({year} / 400.0)"
        months = f"FLOOR((153 * ({month} + IF({month} < 3, 9, -3)) + 2) / 5.0)"
        text = f"365 * {year} + {leaps} + {months} + {read.day_of_month(date)}"
        return scope.bind(self._writer, text, f"{name}_day")

    def _name(self, expression: Operand) -> str:
        """What heads the expression's column."""
        match expression:
            case Aggregate(Function.COUNT):
                return "count"
            case Aggregate(function, of):
                return f"{function}_{self._name(of)}"
            case Summary(_, of) | At(_, of) | Converted(of):
                return self._name(of)
            case Arithmetic(Operation.RATIO, Value() as left, Value() as right):
                return f"{self._name(left)}_per_{self._name(right)}"
            case Arithmetic(operation):
                return _NAMES[operation]
            case DatePart(period):
                return period.value.removesuffix("_of_year")
            case Elapsed(period):
                return f"{period}s"
            case Value(path) if path.steps:
                return local_name(path.last.property)
        return "value"


def _product(left: str, right: str) -> str:
    """Exact if it can be. Oxigraph gives nothing for a product of more than 18 decimal places."""
    if right.isdigit():
        return f"({left} * {right})"
    return f"COALESCE({left} * {right}, 1e0 * {left} * {right})"


def _decimal(number: Decimal) -> str:
    text = f"{number:.15g}" if abs(number) < 1e-9 else f"{round(number, 15).normalize():f}"
    return f"({text})" if number < 0 else text
