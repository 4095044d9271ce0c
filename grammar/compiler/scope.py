"""The patterns round one thing, from which expressions take their values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol

from ..meaning.nodes import (
    Arithmetic,
    At,
    Converted,
    DatePart,
    Elapsed,
    Expression,
    Operand,
    Things,
    Value,
)
from ..meaning.paths import SELF, Path, chain
from ..schema.sorts import Schema
from ..schema.typecheck import Type
from .values import Computed
from .writer import Lines, Writer


class Patterns(Protocol):
    """What expressions need of sets, which hold expressions in their turn. See `sets.Sets`."""

    schema: Schema
    writer: Writer

    def scope(self, things: Things, asked: tuple[Expression, ...]) -> Scope: ...

    def reach(self, start: str, own: Type, path: Path) -> tuple[str, Lines]: ...


@dataclass
class Scope:
    """Values that start along the same path meet in the same node."""

    node: str
    type: Type = None
    lines: Lines = field(default_factory=list)
    # The variable that each move leads to from each node.
    stops: dict[tuple[str, Path], str] = field(default_factory=dict)
    known: dict[tuple[str, Expression], Computed] = field(default_factory=dict)
    # The variables that tell one occurrence of a value from another.
    holders: dict[str, None] = field(default_factory=dict)
    # Whether a missing aggregate leaves its variable unbound, and does not drop the thing.
    is_lenient: bool = False
    # Whether a count needs no 0, as where the highest is sought among those that have any.
    skips_zero: bool = False
    # For the best of each group: the keys of the group that a thing won in.
    won_in: dict[Expression, Computed] = field(default_factory=dict)
    # For the scope of groups: their members, and the variables of their keys.
    members: Scope | None = None
    keys: tuple[str, ...] = ()

    def copy(self) -> Scope:
        """For a subquery, where the same variables may stand again."""
        stops, known = dict(self.stops), dict(self.known)
        return replace(self, lines=list(self.lines), stops=stops, known=known, holders={})

    def bind(self, writer: Writer, text: str, hint: str) -> str:
        if text.startswith("?") and text[1:].isidentifier():
            return text
        variable = writer.variable(hint)
        self.lines.append(f"BIND({text} AS {variable})")
        return variable


def moves(path: Path) -> Iterator[Path]:
    """The parts of a path at whose ends other paths may meet it. A choice is one move."""
    if path.is_choice:
        yield path
        return
    while path != SELF:
        yield path.start(1)
        path = path.after(1)


def values_in(operand: Operand, way: Path = SELF) -> Iterator[Path]:
    """The paths that an expression takes from the thing itself, outside any aggregate."""
    match operand:
        case Value(path):
            yield chain(way, path)
        case At(onward, of):
            yield chain(way, onward)
            yield from values_in(of, chain(way, onward))
        case Arithmetic(_, left, right):
            yield from values_in(left, way)
            yield from values_in(right, way)
        case DatePart(_, of) | Converted(of):
            yield from values_in(of, way)
        case Elapsed(_, start, end, ongoing):
            yield from values_in(start, way)
            yield from values_in(end, way) if end and not ongoing else ()
