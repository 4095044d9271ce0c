"""Parsing one sentence into its scored readings."""

from dataclasses import dataclass

from .composition import actions  # noqa: F401 - registers the actions
from .composition.composer import Composer
from .composition.loose import join_fragments
from .composition.phrases import Table
from .parsing.chart import Chart, Item, Leaf
from .parsing.scanner import Scan, Scanner

_BASE_CEILING = 2.3
_CEILING_PER_WORD = 0.27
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
    scan = Scanner(composer, text).scan()
    length = len(scan.sentence.tokens)
    ceiling = _BASE_CEILING + _CEILING_PER_WORD * length
    chart = Chart(composer.words.pack.trie, scan.leaves, scan.skips, length, composer.act, ceiling)
    candidates = [Candidate(item, True) for item in chart.spanning("Edit")]
    for item in chart.spanning("Question") or (
        [] if candidates else join_fragments(composer, chart)
    ):
        refers = composer.last is not None and any(
            leaf.category in _REFERRING for leaf in item.leaves
        )
        extra = _FRESH_START_COST * (continues and not refers)
        candidates.append(Candidate(item._replace(cost=item.cost + extra), refers))
    return Parse(composer, scan, chart, sorted(candidates, key=lambda found: found.item.cost))


_REFERRING = ("pronoun", "those", "one", "rank")
