"""Costs that remember which named features they are made of.

The parser adds and compares them as plain numbers, each feature at its prior from priors.toml.
The ranker then reads the features back, and weighs them as it has learned to.
"""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ..kg.support.resources import ROOT

Features = dict[str, float]

# Collects the plain numbers that were added to a cost.
UNNAMED = "unnamed"
PRIORS: Features = {
    f"{group}.{name}": float(prior)
    for group, priors in tomllib.loads(
        (ROOT / "grammar" / "priors.toml").read_text(encoding="utf-8")
    ).items()
    for name, prior in priors.items()
} | {UNNAMED: 1.0}

_Parts = tuple[tuple[str, float], ...]


class Cost(float):
    __slots__ = ("parts",)
    parts: _Parts

    def __add__(self, other: float) -> float:
        if type(other) is Cost:
            return _made(float.__add__(self, other), self.parts + other.parts)
        return _made(float.__add__(self, other), self.parts) if other else self

    def __mul__(self, factor: float) -> float:
        if factor in (0, 1):
            return self if factor else 0.0
        factor = float(factor)
        scaled = tuple([(name, amount * factor) for name, amount in self.parts])
        return _made(float.__mul__(self, factor), scaled)

    def __sub__(self, other: float) -> float:
        return self + other * -1

    def __truediv__(self, divisor: float) -> float:
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__


def _made(value: float, parts: _Parts) -> Cost:
    made = Cost(value)
    made.parts = parts
    return made


def feature(name: str, amount: float = 1) -> float:
    """The cost of so much of a feature. An amount of False or 0 reports nothing."""
    return _once(name) * amount


@cache
def _once(name: str) -> Cost:
    """A feature that priors.toml does not list costs nothing until the ranker has learned it."""
    return _made(PRIORS.get(name, 0.0), ((name, 1.0),))


def features_of(costs: Iterable[float]) -> Features:
    """The amount of each feature in the sum of the costs."""
    found: Features = defaultdict(float)
    for cost in costs:
        rest = float(cost)
        for name, amount in cost.parts if isinstance(cost, Cost) else ():
            found[name] += amount
            rest -= PRIORS.get(name, 0.0) * amount
        found[UNNAMED] += rest
    return {name: round(amount, 4) for name, amount in found.items() if abs(amount) > 1e-4}


def prior_cost(features: Features) -> float:
    return sum(PRIORS.get(name, 0.0) * amount for name, amount in features.items())
