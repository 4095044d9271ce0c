"""Loose wording: with no full parse, join the chart's phrases in whatever order they fit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ..composition.composer import Composer
from ..composition.grouping import grouped
from ..composition.links import link
from ..composition.phrases import Attribute, Modifier, Phrase, Phrases, Table, Tables
from ..composition.sorting import ordered
from ..composition.tables import listing, table, tabulate, widened
from ..costs import feature
from ..meaning.nodes import Arithmetic
from ..meaning.trees import find
from .chart import Chart, Item, Leaf, gaps_over

_PIECES = ("Wh", "Mod", "Time", "Columns", "Each", "Sort", "Table")
# Words that only tie phrases together, and say nothing that the types do not.
_TIES = ("of", "prep", "with", "and", "have", "be", "do", "light", "results", "one")
_MAX_PIECES = 4
_MAX_COST = 3.4
_KEPT = 5
_COVERS_KEPT = 40
_JOINS_KEPT = 3

_Made = TypeVar("_Made")


class _Cover(NamedTuple):
    cost: float
    pieces: tuple[tuple[str, Item], ...]

    def values(self, *categories: str) -> list[Any]:
        return [item.value for category, item in self.pieces if category in categories]


def ties(leaves: Sequence[Leaf]) -> list[Leaf]:
    """The words that may stand between two loosely joined phrases."""
    # After a name, "'s" tells whose something is.
    needed = {k.start for k in leaves if k.category == "possessive"}
    needed &= {k.end for k in leaves if k.category == "name"}
    # In "when and where", neither word may be lost.
    needed |= {k.start - 1 for k in leaves if k.category == "wh" and k.value in ("when", "where")}
    loose = (k for k in leaves if k.category in _TIES and k.start not in needed)
    return [Leaf(k.start, k.end, "tie", None, feature("fragments.tie")) for k in loose]


def join_fragments(c: Composer, chart: Chart, skips: list[Leaf], allowance: float) -> list[Item]:
    """The cheapest typed trees that use every word but some of the `skips`."""
    best: dict[object, Item] = {}
    ceiling = _MAX_COST + allowance + float(feature("parse.word", chart.length))
    for cover in _covers(chart, gaps_over(skips, chart.length), ceiling):
        parts = tuple(item for _, item in cover.pieces)
        leaves = tuple(leaf for item in parts for leaf in item.leaves)
        for made, joining in _tables(c, cover):
            total = cover.cost + float(joining)
            if total < ceiling and (made not in best or total < best[made].cost):
                own = feature("fragments.piece", len(parts) - 1) + joining
                own += feature("guess.loose_wording")
                own += sum(feature(f"fragments.{kind.lower()}") for kind, _ in cover.pieces)
                best[made] = Item(total, made, leaves, None, parts, own)
    return sorted(best.values(), key=lambda item: item.cost)[:_KEPT]


def _covers(chart: Chart, gaps: list[dict[int, float]], ceiling: float) -> list[_Cover]:
    """The cheapest ways to cut the sentence into a few phrases."""
    starting: list[list[tuple[int, str, Item]]] = [[] for _ in gaps]
    for (start, end), cell in chart.cells.items():
        for category in _PIECES:
            starting[start] += [(end, category, item) for item in cell.get(category, ())[:2]]
    ending: list[list[_Cover]] = [[_Cover(0.0, ())], *([] for _ in gaps[1:])]
    whole: list[_Cover] = []
    joint = float(feature("fragments.piece"))
    for position, covers in enumerate(ending):
        for cost, pieces in sorted(covers, key=lambda cover: cover.cost)[:_COVERS_KEPT]:
            for start, gap in gaps[position].items():
                if start == chart.length and len(pieces) > 1:
                    whole.append(_Cover(cost + gap, pieces))
                for end, category, item in starting[start] if len(pieces) < _MAX_PIECES else ():
                    total = cost + gap + item.cost + joint * bool(pieces)
                    if total < ceiling and _goes_with(category, item, pieces):
                        ending[end].append(_Cover(total, (*pieces, (category, item))))
    return sorted(whole, key=lambda cover: cover.cost)[:_COVERS_KEPT]


def _goes_with(category: str, item: Item, pieces: tuple[tuple[str, Item], ...]) -> bool:
    if category == "Table" and item.value.columns == Table(item.value.head).columns:
        # A plain list is a piece as a `Wh` already.
        return False
    if category == "Columns" and all(a.things and not a.function for a in item.value):
        return False
    return category not in ("Table", "Each", "Sort") or all(kind != category for kind, _ in pieces)


def _tables(c: Composer, cover: _Cover) -> list[tuple[Table, float]]:
    made = _cheapest(_with_columns(c, cover))
    for key in cover.values("Each"):
        made = _cheapest((t, cost + more) for old, cost in made for t, more in grouped(c, old, key))
    for by in cover.values("Sort"):
        made = _cheapest((t, cost + more) for old, cost in made for t, more in ordered(c, old, by))
    return made


def _with_columns(c: Composer, cover: _Cover) -> Tables:
    columns: tuple[Attribute, ...] = sum(cover.values("Columns"), ())
    said = cover.values("Wh", "Mod", "Time")
    if given := cover.values("Table"):
        yield from _extended(c, given[0], said, columns)
    elif columns and not cover.values("Wh"):
        for whole, cost in _cheapest(table(c, columns)):
            yield from ((t, cost + more) for t, more in _extended(c, whole, said, ()))
    else:
        for head, cost in _heads(c, cover.values("Wh"), said):
            if not (columns and head.counted):
                tables = tabulate(c, head, columns) if columns else listing(c, head)
                yield from ((made, cost + more) for made, more in tables)


def _extended(
    c: Composer, given: Table, said: list[Phrase | Modifier], columns: tuple[Attribute, ...]
) -> Tables:
    is_closed = given.head.named or bool(find(given.columns, Arithmetic))
    if given.yes_no or given.describes or (said and is_closed):
        return
    for head, cost in _narrowed(c, given.head, said):
        narrowed = replace(given, head=head)
        tables = widened(c, narrowed, columns) if columns else [(narrowed, 0.0)]
        yield from ((made, cost + more) for made, more in tables)


def _heads(c: Composer, nominals: list[Phrase], said: list[Phrase | Modifier]) -> Phrases:
    asked = [phrase for phrase in nominals if phrase.asked]
    unnamed = [phrase for phrase in nominals if not phrase.named]
    for position, head in enumerate((asked or unnamed or nominals) if len(asked) < 2 else ()):
        for phrase, cost in _narrowed(c, head, [piece for piece in said if piece is not head]):
            yield phrase, cost + feature("fragments.later_head", bool(position))


def _narrowed(
    c: Composer, head: Phrase, said: list[Phrase | Modifier]
) -> list[tuple[Phrase, float]]:
    grown = [(head, 0.0)]
    for piece in said:
        grown = _cheapest((p, cost + more) for h, cost in grown for p, more in _attach(c, h, piece))
    return grown


def _cheapest(made: Iterable[tuple[_Made, float]]) -> list[tuple[_Made, float]]:
    return sorted(made, key=lambda found: found[1])[:_JOINS_KEPT]


def _attach(c: Composer, head: Phrase, piece: Phrase | Modifier) -> Phrases:
    if isinstance(piece, Modifier):
        yield from c.apply(piece, head)
    elif head.wildcard or piece.wildcard or piece.counted:
        return
    elif not piece.named and not piece.open and piece.sorts & head.sorts:
        yield c.add(head, piece.things, sorts=piece.sorts), feature("fragments.same_kind")
    elif piece.named or not piece.is_bare or head.open:
        yield from link(c, head, piece)
