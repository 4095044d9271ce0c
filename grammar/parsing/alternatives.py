"""Two values of one property as a single name: "red or blue", wherever "red" may stand."""

from collections.abc import Iterator
from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import OneOf, Things
from .chart import Leaf


def either_value(leaves: list[Leaf]) -> list[Leaf]:
    values = [
        leaf
        for leaf in leaves
        if leaf.category == "name" and leaf.value.links is None and not leaf.guess
    ]
    return [joined for word in leaves if word.category == "or" for joined in _joined(values, word)]


def _joined(values: list[Leaf], word: Leaf) -> Iterator[Leaf]:
    for left in (leaf for leaf in values if leaf.end == word.start):
        for right in (leaf for leaf in values if leaf.start == word.end):
            first, second = left.value.things.only, right.value.things.only
            alike = left.value.sorts == right.value.sorts
            if alike and isinstance(first, OneOf) and isinstance(second, OneOf):
                phrase = replace(left.value, things=Things((OneOf(first.terms + second.terms),)))
                cost = left.cost + right.cost + feature("name.either_value")
                yield Leaf(left.start, right.end, "name", phrase, cost)
