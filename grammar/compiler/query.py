"""A whole query: its form, columns, order and limit."""

from ..meaning.nodes import ANYTHING, ITSELF, Expression, Things, Value, Where, narrowed, split
from ..meaning.paths import SELF, Path
from ..meaning.questions import About, Groups, Meaning, Order, Rows, Totals, Whether
from ..meaning.trees import find
from ..schema.sorts import Schema
from .patterns import Patterns, column_hint
from .writer import Lines, Writer, block


def compile_meaning(meaning: Meaning, schema: Schema) -> str:
    writer = Writer(schema.profile.prefixes)
    patterns = Patterns(schema, writer)
    if isinstance(meaning, About):
        return _describe(meaning.things, schema)
    assert not isinstance(meaning, Groups)
    if isinstance(meaning, Whether):
        body = block("ASK", patterns.things(patterns.variable(meaning.things), meaning.things))
    elif isinstance(meaning, Totals):
        body = _summaries(meaning, patterns)
    else:
        body = _Table(meaning, patterns, writer).lines()
    return "\n".join(writer.prologue() + body)


def _summaries(meaning: Meaning, patterns: Patterns) -> Lines:
    parts = [patterns.summary(meaning.things, column) for column in meaning.columns]
    if len(parts) == 1:
        return [line.removeprefix("  ") for line in parts[0][1][1:-1]]
    variables = " ".join(variable for variable, _ in parts)
    return block(f"SELECT {variables} WHERE", [line for _, lines in parts for line in lines])


def _ranking(meaning: Rows) -> tuple[Order, ...]:
    """The rows of a "top three" come best first."""
    best = meaning.things.ranking
    is_top = best and best.count not in (None, 1)
    return meaning.order or ((Order(best.measure, best.highest),) if best and is_top else ())


class _Table:
    """One row a thing. Columns that start along the same path meet in the same node."""

    def __init__(self, meaning: Rows, patterns: Patterns, writer: Writer) -> None:
        self._meaning, self._patterns, self._writer = meaning, patterns, writer
        self._order = _ranking(meaning)
        wanted = [*meaning.columns, *(order.column for order in self._order)]
        self._optional: Lines = []
        self._variables: dict[Expression, str] = {}
        self._stops: dict[tuple[Path, Things], str] = {}
        if any(column.path == SELF for column in wanted):
            self._root = patterns.variable(meaning.things)
            counted = (
                column.path for column in wanted if column.function and column in meaning.columns
            )
            self._required = patterns.things(self._root, meaning.things, next(counted, SELF))
        else:
            self._root, self._required = patterns.node(meaning.things)

    def lines(self) -> Lines:
        meaning = self._meaning
        lenient = sum(column.path != SELF for column in meaning.columns) > 1
        selected = dict.fromkeys(self._bind(column, lenient) for column in meaning.columns)
        closing = [key for order in self._order for key in self._sort_keys(order)]
        if closing:
            closing.insert(0, "ORDER BY")
        if meaning.limit is not None:
            closing.append(f"LIMIT {meaning.limit:d}")
        opening = f"SELECT DISTINCT {' '.join(selected)} WHERE"
        return block(opening, self._required + self._optional, " ".join(closing))

    def _sort_keys(self, order: Order) -> Lines:
        """A row with no value to sort by stays, and comes last."""
        before = len(self._optional)
        variable = self._bind(order.column, bool(self._meaning.order))
        key = f"{'DESC' if order.descending else 'ASC'}({self._patterns.key(variable)})"
        may_lack = len(self._optional) > before or any(f"{variable} ." in k for k in self._optional)
        return [f"DESC(BOUND({variable}))", key] if may_lack else [key]

    def _bind(self, column: Expression, lenient: bool) -> str:
        if column not in self._variables:
            self._variables[column] = self._new_variable(column, lenient)
        return self._variables[column]

    def _new_variable(self, column: Expression, lenient: bool) -> str:
        if column.function:
            variable, lines = self._patterns.measure(self._root, column, self._meaning.things)
            self._required += lines
            return variable
        start, last = self._last_leg(column)
        variable, _, lines = self._patterns.reach(start, last)
        # One missing value must not hide the rest of a row.
        if lenient and lines and not last.path.first.inverse and not find(last, Where):
            self._optional += block("OPTIONAL", lines)
        else:
            self._required += lines
        return variable

    def _last_leg(self, column: Expression) -> tuple[str, Expression]:
        path, target, value = split(column.path)
        if path.is_choice or find(path, Where):
            return self._root, column
        if value != SELF:
            return self._stop(path, target), Value(value)
        if (path, target) in self._stops or (path.length and path.last.inverse):
            return self._stop(path, target), ITSELF
        return self._stop(path.start(-1), ANYTHING), Value(narrowed(path.after(-1), target))

    def _stop(self, path: Path, target: Things) -> str:
        if path == SELF:
            return self._root
        if (path, target) not in self._stops:
            start, step = self._stop(path.start(-1), ANYTHING), path.after(-1)
            node = self._patterns.variable(target, column_hint(Value(narrowed(step, target))), step)
            self._required += self._writer.triples(start, step, node)
            self._required += self._patterns.things(node, target)
            self._stops[path, target] = node
        return self._stops[path, target]


def _describe(things: Things, schema: Schema) -> str:
    """All that the graph states about the things, one row a property and value."""
    writer = Writer(schema.profile.prefixes)
    node, lines = Patterns(schema, writer).node(things)
    prop, value = writer.variable("property"), writer.variable("value")
    body = block(
        f"SELECT {prop} {value} WHERE", [*lines, f"{node} {prop} {value} ."], f"ORDER BY {prop}"
    )
    return "\n".join(writer.prologue() + body)
