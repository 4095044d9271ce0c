"""A long list of names as one phrase. The chart would lose it among all the ways to bracket it."""

from collections import Counter
from collections.abc import Iterator

from ..composition.phrases import Phrase
from ..meaning.nodes import AnyOf, Things
from .chart import Leaf

_LEAST_NAMES = 6
_BETWEEN = {"comma", "and", "or", "article"}


def with_name_lists(leaves: list[Leaf]) -> list[Leaf]:
    """Each list becomes a leaf of the category N, in place of the leaves of its words."""
    for run in list(_runs(leaves)):
        if joined := _joined(run, leaves):
            apart = [k for k in leaves if k.end <= joined.start or joined.end <= k.start]
            leaves = [*apart, joined]
    return leaves


def _runs(leaves: list[Leaf]) -> Iterator[list[list[Leaf]]]:
    """Names that only commas and conjunctions part, each with all its readings."""
    names = [leaf for leaf in leaves if leaf.category == "name" and not leaf.guess]
    between = {leaf.start: leaf.end for leaf in leaves if leaf.category in _BETWEEN}
    run: list[list[Leaf]] = []
    for start in sorted({leaf.start for leaf in names}):
        if run and start < run[-1][0].end:
            continue
        at = run[-1][0].end if run else start
        while at < start and at in between:
            at = between[at]
        if run and (at != start or start == run[-1][0].end):
            yield run
            run = []
        end = max(leaf.end for leaf in names if leaf.start == start)
        run.append([leaf for leaf in names if (leaf.start, leaf.end) == (start, end)])
    yield run


def _joined(run: list[list[Leaf]], leaves: list[Leaf]) -> Leaf | None:
    """Each name is taken as the kind of thing that most of the others are."""
    if len(run) < _LEAST_NAMES:
        return None
    kinds = Counter(sorts for name in run for sorts in {leaf.value.sorts for leaf in name})
    chosen = [min(name, key=lambda k: (-kinds[k.value.sorts], k.cost)) for name in run]
    parts: list[Phrase] = [leaf.value for leaf in chosen]
    start, end, sorts = chosen[0].start, chosen[-1].end, 0
    for part in parts:
        sorts |= part.sorts
    links = [part.links for part in parts if part.links is not None]
    either = any(
        k.category == "or" and k.end >= chosen[-1].start - 1 for k in leaves if k.end < end
    )
    phrase = Phrase(
        Things((AnyOf(tuple(dict.fromkeys(part.things for part in parts))),)),
        sorts,
        parts=() if either else tuple(parts),
        plural=True,
        links=frozenset().union(*links) if len(links) == len(parts) else None,
    )
    return Leaf(start, end, "N", phrase, max(leaf.cost for leaf in chosen))
