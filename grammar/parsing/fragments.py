"""Loose wording: with no full parse, join the chart's fragments in whatever order they fit."""

from collections.abc import Iterator

from ..composition.composer import Composer
from ..composition.links import link
from ..composition.phrases import Modifier, Phrase, Phrases
from ..composition.tables import listing
from .chart import Chart, Item

_HEADS = ("Wh",)
_PIECES = ("Wh", "Mod", "Time")
_PIECE_COST = 0.45
_MAX_PIECES = 4
_MAX_COST = 3.4
_MARGIN = 0.25
_COVERS_KEPT = 24

_Cover = tuple[float, tuple[tuple[str, Item], ...]]


def join_fragments(c: Composer, chart: Chart) -> list[Item]:
    """The cheapest typed tree that uses every word, if it is clearly the cheapest."""
    best: dict[object, Item] = {}
    for cost, pieces in _covers(chart):
        leaves = tuple(leaf for _, item in pieces for leaf in item.leaves)
        for phrase, joining in _trees(c, pieces):
            for table, more in listing(c, phrase):
                total = cost + joining + more
                if total < _MAX_COST and (table not in best or total < best[table].cost):
                    best[table] = Item(total, table, leaves)
    ranked = sorted(best.values(), key=lambda item: item.cost)
    return [] if len(ranked) > 1 and ranked[1].cost - ranked[0].cost < _MARGIN else ranked[:1]


def _covers(chart: Chart) -> list[_Cover]:
    ending: list[list[_Cover]] = [[] for _ in range(chart.length + 1)]
    ending[0].append((0.0, ()))
    whole: list[_Cover] = []
    for position, covers in enumerate(ending):
        for cost, pieces in sorted(covers, key=lambda cover: cover[0])[:_COVERS_KEPT]:
            for start, gap in chart.gaps[position].items():
                if start == chart.length and len(pieces) > 1:
                    whole.append((cost + gap, pieces))
                for end in range(start + 1, chart.length + 1) if len(pieces) < _MAX_PIECES else ():
                    cell = chart.cells.get((start, end), {})
                    for category, item in ((k, i) for k in _PIECES for i in cell.get(k, ())[:2]):
                        total = cost + gap + item.cost + _PIECE_COST * bool(pieces)
                        if total < _MAX_COST:
                            ending[end].append((total, (*pieces, (category, item))))
    return sorted(whole, key=lambda cover: cover[0])[:_COVERS_KEPT]


def _trees(c: Composer, pieces: tuple[tuple[str, Item], ...]) -> Phrases:
    nominals = [item for category, item in pieces if category in _HEADS and not item.value.named]
    asked = [item for item in nominals if item.value.asked]
    for position, head in enumerate(asked or nominals):
        if len(asked) > 1:
            return
        grown = [(head.value, 0.3 * bool(position))]
        for _, item in pieces:
            if item is not head:
                made = [
                    (p, cost + more) for h, cost in grown for p, more in _attach(c, h, item.value)
                ]
                grown = sorted(made, key=lambda found: found[1])[:3]
        yield from grown


def _attach(c: Composer, head: Phrase, piece: Phrase | Modifier) -> Iterator[tuple[Phrase, float]]:
    if isinstance(piece, Modifier):
        yield from c.apply(piece, head)
    elif head.wildcard or piece.wildcard:
        return
    elif not piece.named and not piece.open and piece.sorts & head.sorts:
        yield c.add(head, piece.things, sorts=piece.sorts), 0.1
    elif piece.named or not piece.is_bare or head.open:
        yield from link(c, head, piece)
