"""Paths through a graph: sequence, choice, inverse, repetition, and checks along the way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ...kg.support.lazy import lazy


class Step(NamedTuple):
    """One triple, read from its subject or, if `inverse`, from its object."""

    property: str
    inverse: bool = False

    def reversed(self) -> Step:
        return Step(self.property, not self.inverse)


@dataclass(frozen=True, slots=True)
class Repeat:
    """The path once or more. It holds steps only, since SPARQL repeats nothing else."""

    path: Path

    def reversed(self) -> Repeat:
        return Repeat(inverse(self.path))


class Check:
    """A leg that stays where it is, and lets only some nodes pass. See `nodes.Where`."""

    __slots__ = ()

    def reversed(self) -> Check:
        return self


Leg = Step | Repeat | Check


@dataclass(frozen=True)
class Path:
    """A choice among sequences of legs. Inverses are pushed down to the steps.

    Thanks to this normal form, equal paths compare equal however they were put together.
    `first`, `last`, `length`, `start` and `after` speak of the first option.
    """

    sequences: tuple[tuple[Leg, ...], ...] = ()

    @staticmethod
    @lru_cache(100_000)
    def of(*legs: Leg) -> Path:
        """The same object each time, so that what it has worked out is kept."""
        return Path((legs,))

    @staticmethod
    def along(prop: str, inverse: bool = False) -> Path:
        return Path.of(Step(prop, inverse))

    def __bool__(self) -> bool:
        return bool(self.sequences)

    def __hash__(self) -> int:
        return self._hash

    def __lt__(self, other: Path) -> bool:
        return self.steps < other.steps

    @lazy
    def _hash(self) -> int:
        """The parser hashes each path many times."""
        return hash(self.sequences)

    @lazy
    def options(self) -> tuple[Path, ...]:
        return tuple(Path.of(*legs) for legs in self.sequences)

    @lazy
    def steps(self) -> tuple[Step, ...]:
        """Of all the options, in order."""
        return tuple(step for legs in self.sequences for step in _steps(legs))

    @property
    def legs(self) -> tuple[Leg, ...]:
        return self.sequences[0]

    @property
    def first(self) -> Step:
        return self.steps[0]

    @lazy
    def last(self) -> Step:
        return next(option for option in self.options if option.steps).steps[-1]

    @lazy
    def first_steps(self) -> frozenset[Step]:
        return frozenset(option.first for option in self.options if option.steps)

    @lazy
    def last_steps(self) -> frozenset[Step]:
        return frozenset(option.last for option in self.options if option.steps)

    @lazy
    def length(self) -> int:
        return sum(not isinstance(leg, Check) for leg in self.legs)

    @property
    def is_choice(self) -> bool:
        return len(self.sequences) > 1

    @property
    def is_step(self) -> bool:
        return not self.is_choice and len(self.legs) == 1 and isinstance(self.legs[0], Step)

    @lazy
    def repeats(self) -> bool:
        return any(isinstance(leg, Repeat) for legs in self.sequences for leg in legs)

    def start(self, length: int) -> Path:
        """That many moves, with the checks of the node reached. A negative length counts back."""
        return Path.of(*self.legs[: self._cut(length)])

    def after(self, length: int) -> Path:
        """What `start` leaves."""
        return Path.of(*self.legs[self._cut(length) :])

    def _cut(self, length: int) -> int:
        moves = [at for at, leg in enumerate(self.legs) if not isinstance(leg, Check)]
        return moves[max(length, -len(moves))] if moves and length < len(moves) else len(self.legs)


# No path at all, which is false; and the path from a thing to itself.
NO_PATH = Path()
SELF = Path.of()


def _steps(legs: Iterable[Leg]) -> Iterator[Step]:
    for leg in legs:
        if isinstance(leg, Step):
            yield leg
        elif isinstance(leg, Repeat):
            yield from leg.path.steps


@lru_cache(100_000)
def inverse(path: Path) -> Path:
    return Path(tuple(tuple(leg.reversed() for leg in reversed(legs)) for legs in path.sequences))


@lru_cache(100_000)
def chain(first: Path, *others: Path) -> Path:
    sequences = first.sequences
    for other in others:
        sequences = tuple(start + end for start in sequences for end in other.sequences)
    return Path(sequences)


def either(paths: Iterable[Path]) -> Path:
    return Path(tuple(dict.fromkeys(legs for path in paths for legs in path.sequences)))


def unchecked(path: Path) -> Path:
    return either(
        Path.of(*(k for k in legs if not isinstance(k, Check))) for legs in path.sequences
    )


def repeated(path: Path, *, or_none: bool = False) -> Path:
    """SPARQL's `path+`, or with `or_none` its `path*`."""
    if any(isinstance(leg, Check) for legs in path.sequences for leg in legs):
        raise ValueError("A path with a condition cannot be repeated.")
    moving = either(option for option in path.options if option != SELF)
    is_repeat = not moving.is_choice and moving.repeats and moving.length == 1
    again = moving if not moving or is_repeat else Path.of(Repeat(moving))
    return either((again, SELF)) if or_none or moving != path else again
