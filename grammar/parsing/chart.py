"""A bottom-up chart parser over scored words, with a beam in each cell.

It is polynomial in the sentence's length: a template's parts are matched cell by cell through a
trie, and only a finished template combines their phrases. Words that carry no meaning of their
own, such as articles, may stand between any two parts at a small cost.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from ...kg.support.stopping import raise_if_stopped
from ..costs import feature
from ..language.templates import Node, Template
from ..understanding import Guess

INFINITE = float("inf")
_DISTANCE_COST = float(feature("parse.distance"))
_WORD_COST = float(feature("parse.word"))
_ROOT = "Question"
_PLAIN_COST = 0.12
_BEAM_WIDTH = 10
_BEAM_COST = 1.9
_GAP_LIMIT = 3.0
_VERY_LONG = 45
_ACTION_BUDGET = 45_000

_cost = itemgetter(0)


@dataclass(frozen=True, slots=True, eq=False)
class Leaf:
    """One reading of the tokens from `start` up to `end`."""

    start: int
    end: int
    category: str
    value: Any
    cost: float = 0.0
    guess: Guess | None = None


class Item(NamedTuple):
    cost: float
    value: Any
    leaves: tuple[Leaf, ...]
    # How it was made: by this template, of these parts, at this cost of its action.
    template: Template | None = None
    parts: tuple["Item", ...] = ()
    own_cost: float = 0.0

    def actions(self) -> Iterator[str]:
        if self.template:
            yield self.template.action
        for part in self.parts:
            yield from part.actions()

    def costs(self) -> Iterator[float]:
        """What it is made of, with named features. Words that were passed over are not in it."""
        yield self.own_cost
        if template := self.template:
            yield feature("parse.template", template.cost)
            yield feature(f"action.{template.category}.{template.action}")
            yield feature(f"template.{template.category}.{template.action} {template.pattern}")
        if template and len(self.parts) > 1:
            first = self.parts[0].leaves
            yield feature("parse.distance", first[-1].end - first[0].start)
        for part in self.parts:
            yield from part.costs()
        if not self.parts:
            yield from (leaf.cost + feature("parse.word") for leaf in self.leaves)


# A template under way: its start, its place in the trie, its parts' cells, and its cost so far.
# A plain tuple, since a sentence makes many thousands.
_Active = tuple[int, Node, tuple[list[Item], ...], float]


Act = Callable[[str, dict[str, Any]], Iterable[tuple[Hashable, float]]]


class Actions:
    """Runs each action once for the same arguments, which many cells and templates share."""

    def __init__(self, act: Act) -> None:
        self._act = act
        self._values: dict[Hashable, Any] = {}
        self._made: dict[Hashable, list[tuple[Any, float]]] = {}

    def unique(self, value: Hashable) -> Any:
        """One object for equal values, so that from then on their identity can stand for them."""
        return self._values.setdefault((type(value), value), value)

    def run(self, template: Template, parts: tuple[Item, ...]) -> list[tuple[Any, float]]:
        key = (template.call, *[id(parts[at].value) for at in template.arguments])
        if (known := self._made.get(key)) is None:
            arguments: dict[str, Any] = dict(template.constants)
            for at in template.arguments:
                arguments[template.names[at]] = parts[at].value
            made = self._act(template.action, arguments)
            known = self._made[key] = [(self.unique(value), cost) for value, cost in made]
        return known


class Chart:
    def __init__(
        self,
        trie: Node,
        leaves: list[Leaf],
        skips: list[Leaf],
        length: int,
        actions: Actions,
        slack: float,
        idle: frozenset[str],
        hard: Sequence[float] = (),
    ) -> None:
        """A phrase may cost `slack` more than its words would in a plain construction.

        `hard` allows more for each position, where even the best reading of a word is a guess.
        No phrase of the `idle` categories is built.
        """
        self.length = length
        self.cells: dict[tuple[int, int], dict[str, list[Item]]] = {}
        self.gaps = gaps_over(skips, length)
        self._trie, self._actions = trie, actions
        self.ceiling = self._ceiling = slack + _PLAIN_COST * length + sum(hard)
        self._waiting: list[dict[str, list[_Active]]] = [
            defaultdict(list) for _ in range(length + 1)
        ]
        # From a place in the trie and a position: where to wait, for what node, over what gap.
        self._onward: dict[tuple[Node, int], list[tuple[list[_Active], Node, float]]] = {}
        self._budget = _ACTION_BUDGET
        # A long sentence has many more cells, so each gets less of the work.
        self._effort = max(5, 160 - 5 * length, 20 - length // 4)
        self._width = max(2, min(_BEAM_WIDTH, 16 - length // 3))
        self._idle = idle
        by_span = defaultdict(list)
        # What can start at each position. Nothing need wait for a word that is not there.
        self._possible = [set(_categories(trie)) for _ in range(length + 1)]
        for leaf in leaves:
            by_span[leaf.start, leaf.end].append(leaf)
            self._possible[leaf.start].add(leaf.category)
        for end in range(1, length + 1):
            raise_if_stopped()
            finished: dict[int, list[_Active]] = defaultdict(list)
            for start in range(end - 1, -1, -1):
                if self._budget > 0 and (start in finished or (start, end) in by_span):
                    self._ceiling = slack + _PLAIN_COST * (end - start) + sum(hard[start:end])
                    whole = start in self.gaps[0] and length in self.gaps[end]
                    self._idle = idle if whole else idle | {_ROOT}
                    cell = self._fill(start, by_span.get((start, end), []), finished[start])
                    self.cells[start, end] = cell
                    self._advance(start, end, cell, finished)

    def spanning(self, category: str) -> list[Item]:
        """The phrases that cover the whole sentence, best first."""
        items = []
        for start, before in self.gaps[0].items():
            for end in range(start + 1, self.length + 1):
                around = before + self.gaps[end].get(self.length, INFINITE)
                for item in self.cells.get((start, end), {}).get(category, ()):
                    if item.cost + around <= self.ceiling:
                        items.append(item._replace(cost=item.cost + around))
        return sorted(items, key=_cost)

    def awaited(self) -> Iterator[tuple[str, int, float]]:
        """What could follow the last word: a symbol, where its template began, and the cost."""
        for symbol, actives in self._waiting[self.length].items():
            for start, _, cells, cost in actives:
                yield symbol, start, cost + sum(cell[0].cost for cell in cells)

    def _fill(
        self, start: int, leaves: list[Leaf], finished: list[_Active]
    ) -> dict[str, list[Item]]:
        found: dict[str, dict[int, Item]] = defaultdict(dict)
        fresh: list[tuple[str, Item]] = []

        def add(category: str, item: Item) -> None:
            known = found[category].get(id(item.value))
            if item.cost <= self._ceiling and (known is None or item.cost < known.cost - 1e-9):
                found[category][id(item.value)] = item
                fresh.append((category, item))

        for leaf in leaves:
            value = self._actions.unique(leaf.value)
            add(leaf.category, Item(float(leaf.cost) + _WORD_COST, value, (leaf,)))
        for category, candidates in self._combinations(start, finished).items():
            best = INFINITE
            for cost, template, parts in heapq.nsmallest(self._effort, candidates, key=_cost):
                if cost > best + _BEAM_COST:
                    break
                for item in self._apply(template, parts, cost):
                    best = min(best, item.cost)
                    add(category, item)
        while fresh:
            batch, fresh = fresh, []
            kept = {id(it) for c in {c for c, _ in batch} for it in self._beam(found[c])}
            for category, item in batch:
                node = self._trie.onward.get(category)
                if node and node.complete and id(item) in kept:
                    for template in (t for t in node.complete if t.category not in self._idle):
                        for made in self._apply(template, (item,), item.cost + template.cost):
                            add(template.category, made)
        return {category: self._beam(items) for category, items in found.items() if items}

    def _beam(self, items: dict[int, Item]) -> list[Item]:
        if len(items) == 1:
            return [*items.values()]
        best = sorted(items.values(), key=_cost)[: self._width]
        return [item for item in best if item.cost <= best[0].cost + _BEAM_COST]

    def _combinations(
        self, start: int, finished: list[_Active]
    ) -> dict[str, list[tuple[float, Template, tuple[Item, ...]]]]:
        candidates = defaultdict(list)
        at_start = self.gaps[0].get(start, INFINITE) < 0.25
        if self.length > _VERY_LONG:
            finished = _cheapest_splits(finished)
        for _, node, found, so_far in finished:
            for template in node.complete:
                if template.category in self._idle or (template.initial and not at_start):
                    continue
                base = so_far + template.cost
                width = _BEAM_WIDTH if self._effort > 40 and len(found) < 4 else 4
                cells = [
                    cell[: width if name else 1]
                    for name, cell in zip(template.names, found, strict=True)
                ]
                for parts in product(*cells):
                    cost = base + sum([part.cost for part in parts])
                    if cost <= self._ceiling:
                        candidates[template.category].append((cost, template, parts))
        return candidates

    def _apply(self, template: Template, parts: tuple[Item, ...], cost: float) -> list[Item]:
        self._budget -= 1
        if not (made := self._actions.run(template, parts)):
            return []
        leaves = tuple([leaf for part in parts for leaf in part.leaves])
        return [
            Item(cost + float(extra), value, leaves, template, parts, extra)
            for value, extra in made
        ]

    def _advance(
        self, start: int, end: int, cell: dict[str, list[Item]], finished: dict[int, list[_Active]]
    ) -> None:
        for category, items in cell.items():
            if node := self._trie.onward.get(category):
                self._wait((start, node, (items,), _DISTANCE_COST * (end - start)), end)
            for origin, node, cells, cost in self._waiting[start].get(category, ()):
                advanced = (origin, node, (*cells, items), cost)
                if node.complete:
                    finished[origin].append(advanced)
                if node.onward:
                    self._wait(advanced, end)

    def _wait(self, active: _Active, end: int) -> None:
        start, reached, cells, cost = active
        if (key := (reached, end)) not in self._onward:
            self._onward[key] = [
                (self._waiting[position][symbol], node, gap)
                for position, gap in self.gaps[end].items()
                if gap <= _GAP_LIMIT
                for symbol, node in reached.onward.items()
                if symbol in self._possible[position] or position == self.length
            ]
        for waiting, node, gap in self._onward[key]:
            waiting.append((start, node, cells, cost + gap))


@cache
def _categories(node: Node) -> frozenset[str]:
    """Those that the templates under a node of the trie build."""
    own = frozenset(template.category for template in node.complete)
    return own.union(*map(_categories, node.onward.values()))


def _cheapest_splits(finished: list[_Active]) -> list[_Active]:
    """Of the many places where a template could divide a long span, the best one alone."""
    best: dict[int, tuple[float, _Active]] = {}
    for active in finished:
        _, node, cells, cost = active
        cost += sum([cell[0].cost for cell in cells])
        if cost < best.get(id(node), (INFINITE,))[0]:
            best[id(node)] = cost, active
    return [active for _, active in best.values()]


def gaps_over(skips: list[Leaf], length: int) -> list[dict[int, float]]:
    """From each position, the cost of passing over words to each later one."""
    gaps = [{position: 0.0} for position in range(length + 1)]
    for skip in sorted(skips, key=lambda leaf: -leaf.start):
        reach = gaps[skip.start]
        for position, cost in gaps[skip.end].items():
            reach[position] = min(reach.get(position, INFINITE), cost + float(skip.cost))
    return gaps
