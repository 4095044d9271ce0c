"""Parsing one sentence into its scored readings."""

from dataclasses import dataclass

from ..composition import actions  # noqa: F401 - registers the actions
from ..composition.composer import Composer
from ..composition.phrases import Table
from .chart import Actions, Chart, Item, Leaf
from .fragments import join_fragments
from .scanner import Scan, Scanner

_SLACKS = (0.85, 2.5)
# Past this many words a sentence is seldom plain throughout.
_LONG_SENTENCE = 25
# How much dearer a reading may be than the best, and still be weighed against it.
_RIVALRY = 0.45
_WIDE_RIVALRY = 0.9
_REFERRING = ("pronoun", "possessor", "those", "one", "rank")
# In a second sentence, a question that ignores the first is hardly meant.
_FRESH_START_COST = 1.2


@dataclass(frozen=True)
class Candidate:
    item: Item
    follow_up: bool

    @property
    def table(self) -> Table:
        table: Table = self.item.value
        return table


@dataclass
class Parse:
    composer: Composer
    scan: Scan
    chart: Chart
    candidates: list[Candidate]

    def skipped(self, candidate: Candidate) -> list[Leaf]:
        used = {i for leaf in candidate.item.leaves for i in range(leaf.start, leaf.end)}
        return [skip for skip in self.scan.skips if used.isdisjoint(range(skip.start, skip.end))]


def parse_sentence(composer: Composer, text: str, *, continues: bool = False) -> Parse:
    """Most sentences have a plain reading, which a narrow search finds much sooner."""
    scan = Scanner(composer, text).scan()
    trie, runner = composer.words.pack.trie, Actions(composer.act)
    rivalry = _WIDE_RIVALRY if composer.schema.is_sprawling else _RIVALRY
    length, idle = len(scan.sentence.tokens), frozenset(() if composer.last else ("Edit",))
    for slack in _SLACKS[length > _LONG_SENTENCE :]:
        chart = Chart(trie, scan.leaves, scan.skips, length, runner, slack, idle)
        found = _candidates(composer, chart, chart.spanning("Question"), continues)
        if found and found[0].item.cost + rivalry < chart.ceiling:
            break
    found = found or _candidates(composer, chart, join_fragments(composer, chart), continues)
    return Parse(composer, scan, chart, found)


def _candidates(
    composer: Composer, chart: Chart, questions: list[Item], continues: bool
) -> list[Candidate]:
    candidates = [Candidate(item, True) for item in chart.spanning("Edit")]
    for item in questions:
        refers = composer.last is not None and any(k.category in _REFERRING for k in item.leaves)
        extra = _FRESH_START_COST * (continues and not refers)
        candidates.append(Candidate(item._replace(cost=item.cost + extra), refers))
    return sorted(candidates, key=lambda found: found.item.cost)
