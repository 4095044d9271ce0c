"""Parsing one sentence into its candidate readings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..composition import actions  # noqa: F401 - registers the actions
from ..composition.composer import Composer
from ..composition.phrases import Table
from ..costs import feature
from .chart import INFINITE, Actions, Chart, Item, Leaf
from .fragments import join_fragments, ties
from .open_senses import OpenVocabulary
from .open_words import LEFT_OUT, OpenWords
from .scanner import Scan

# These bound the search, in units of the priors. They say nothing of whether a reading is right.
_NARROW, _WIDE = 0.85, 2.5
_FOR_AN_UNKNOWN_WORD = 0.9
# A long sentence with many vague links is dear even where it is read rightly.
_LAST_RESORT_PER_WORD = 0.12
# Past this many words a sentence is seldom plain throughout; past the second, too long to loosen.
_LONG_SENTENCE, _VERY_LONG_SENTENCE = 25, 35
# How much dearer a reading may be than the best, and still be weighed against it.
_RIVALRY = 0.45
_WIDE_RIVALRY = 0.9
# A reading's strain is its cost beyond that of plain words in a plain construction.
_PLAIN_COST_PER_WORD = 0.12
_PLAIN_NAME = 0.45
_STRAINED = 1.3
_WITHOUT_SUBJECT = ("dropped_subject", "whether_it")
_REFERRING = ("pronoun", "possessor", "those", "one", "rank", "definite")


@dataclass(frozen=True)
class Candidate:
    item: Item
    follow_up: bool
    # Costs that arise outside the chart.
    extra: float = 0.0
    # For loosely joined phrases, the further words that it may pass over.
    ties: tuple[Leaf, ...] = ()

    @property
    def table(self) -> Table:
        table: Table = self.item.value
        return table

    @property
    def cost(self) -> float:
        return self.item.cost + float(self.extra)

    @property
    def strain(self) -> float:
        leaves = self.item.leaves
        names = (float(leaf.cost) for leaf in leaves if leaf.category == "name" and not leaf.guess)
        plain = _PLAIN_COST_PER_WORD * len(leaves) + sum(min(it, _PLAIN_NAME) for it in names)
        slips = (leaf.cost for leaf in leaves if leaf.guess and leaf.guess.kind == "typo")
        return self.item.cost - plain - float(sum(slips))


@dataclass
class Parse:
    composer: Composer
    scan: Scan
    chart: Chart
    # The cheapest first.
    candidates: list[Candidate]
    vocabulary: OpenVocabulary | None = None

    def skipped(self, candidate: Candidate) -> list[Leaf]:
        """Every way to read the words that the candidate passes over."""
        used = {i for leaf in candidate.item.leaves for i in range(leaf.start, leaf.end)}
        skips = (*self.scan.skips, *candidate.ties)
        return [skip for skip in skips if used.isdisjoint(range(skip.start, skip.end))]

    def passed_over(self, candidate: Candidate) -> list[Leaf]:
        """The cheapest of those ways, which is the one that the candidate paid for."""
        best: dict[int, tuple[float, list[Leaf]]] = {0: (0.0, [])}
        used = candidate.item.leaves
        for leaf in sorted((*used, *self.skipped(candidate)), key=lambda leaf: leaf.start):
            if leaf.start in best:
                cost, skips = best[leaf.start]
                if not any(leaf is word for word in used):
                    cost, skips = cost + float(leaf.cost), [*skips, leaf]
                if cost < best.get(leaf.end, (INFINITE,))[0]:
                    best[leaf.end] = cost, skips
        return best.get(self.chart.length, (0.0, []))[1]


def parse_sentence(
    composer: Composer,
    scan: Scan,
    vocabulary: OpenVocabulary | None = None,
    picked: Mapping[str, str] | None = None,
    *,
    continues: bool = False,
    thorough: bool = False,
) -> Parse:
    """Most sentences have a plain reading, which a narrow search finds much sooner.

    Failing that, the search widens, and at last lets known words take other senses too.
    `continues` marks a message's later sentence, and `thorough` asks for the widest search.
    """
    open_words = vocabulary and OpenWords(composer, scan, vocabulary, picked or {})
    if open_words:
        open_words.add_unknown()
    runner, length = Actions(composer.act), len(scan.sentence.tokens)
    idle = frozenset(() if composer.last else ("Edit",))
    open_positions = {skip.start for skip in scan.skips if skip.category == LEFT_OUT}
    hard = [_FOR_AN_UNKNOWN_WORD * (at in open_positions) for at in range(length)]

    def search(slack: float, per_word: float = 0.0) -> tuple[Chart, list[Candidate]]:
        trie, allowed = composer.words.pack.trie, [it + per_word for it in hard]
        chart = Chart(trie, scan.leaves, scan.skips, length, runner, slack, idle, allowed)
        return chart, _candidates(
            composer, chart.spanning("Question"), chart.spanning("Edit"), continues
        )

    rivalry = _WIDE_RIVALRY if composer.schema.is_sprawling else _RIVALRY
    for slack in (_NARROW, _WIDE)[thorough or length > _LONG_SENTENCE :]:
        chart, found = search(slack)
        if found and found[0].cost + rivalry < chart.ceiling:
            break
    is_strained = not found or found[0].strain > _STRAINED + sum(hard)
    if (length <= _VERY_LONG_SENTENCE and (thorough or is_strained)) or not found:
        if open_words and length <= _VERY_LONG_SENTENCE and open_words.add_ill_fitting():
            chart, looser = search(_WIDE, 0.0 if found else _LAST_RESORT_PER_WORD)
            found += looser
        between = ties(scan.leaves)
        joined = join_fragments(composer, chart, [*scan.skips, *between], sum(hard))
        found += [
            replace(candidate, ties=tuple(between))
            for candidate in _candidates(composer, joined, [], continues)
        ]
    return Parse(composer, scan, chart, sorted(found, key=lambda it: it.cost), vocabulary)


def _candidates(
    composer: Composer, questions: list[Item], edits: list[Item], continues: bool
) -> list[Candidate]:
    candidates = [Candidate(item, True) for item in edits]
    for item in questions:
        refers = composer.last is not None and (
            any(leaf.category in _REFERRING for leaf in item.leaves)
            or any(action in _WITHOUT_SUBJECT for action in item.actions())
        )
        fresh_start = feature("parse.fresh_start", continues and not refers)
        candidates.append(Candidate(item, refers, fresh_start))
    return sorted(candidates, key=lambda found: found.cost)
