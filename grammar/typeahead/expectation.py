"""What may follow the words typed so far: which classes of words, and things of which sorts."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from ..composition.composer import Composer
from ..composition.phrases import Lexeme, Phrase
from ..language.pack import pack
from ..meaning.paths import Path, inverse
from ..parsing.chart import Actions, Chart, Leaf
from ..parsing.scanner import Scanner
from ..schema.sorts import Schema, Sorts

_SLACK = 0.85
# For each word before a phrase that the phrase does not cover.
_UNCOVERED = 0.05
_RIVAL_SENSES = 0.15
_ASKING = {"which", "how_many", "number_of", "each", "per"}


@dataclass(frozen=True, slots=True)
class Expectation:
    # By class of word, how unusual it is here. Those that cannot follow are absent.
    categories: dict[str, float]
    # The function words' classes: of the last word, and of all.
    last: frozenset[str]
    seen: frozenset[str]
    # The sorts of what was last spoken of, and those that would complete it. 0 if nothing was.
    topic: Sorts = 0
    wanted: Sorts = 0
    # The relations that still lack a thing to start at, as "capital of" does.
    open: tuple[Path, ...] = ()

    @property
    def wants_name(self) -> bool:
        linked = self.wanted and (self.open or self.last & {"prep", "of", "than"})
        return bool(linked) or "about" in self.last

    @property
    def wants_verb(self) -> bool:
        return bool(self.topic and self.seen & _ASKING) and not (self.last or self.open)

    @property
    def wants_kind(self) -> bool:
        return bool(self.last & _ASKING)


def expectation(composer: Composer, text: str) -> Expectation:
    own, schema = composer.words.pack, composer.schema
    scan = Scanner(composer, text).scan()
    length = len(scan.sentence.tokens)
    idle = frozenset(("Edit", "Question"))
    chart = Chart(own.trie, scan.leaves, scan.skips, length, Actions(composer.act), _SLACK, idle)
    awaited: dict[str, float] = {}
    for symbol, start, cost in chart.awaited():
        awaited[symbol] = min(awaited.get(symbol, cost + 1), cost + _UNCOVERED * start)
    # Past an unknown word, or at the very start, any question may begin.
    awaited = awaited or {"Question": 0.0}
    categories: dict[str, float] = {}
    for symbol, cost in awaited.items():
        for category, more in _first_words(own.language).get(symbol, {symbol: 0.0}).items():
            categories[category] = min(categories.get(category, cost + more), cost + more)
    least = min(categories.values())
    categories = {category: cost - least for category, cost in categories.items()}
    functions = [leaf for leaf in scan.leaves if isinstance(leaf.value, str)]
    if any(leaf.category == "article" and leaf.end == length for leaf in functions):
        categories.pop("verb", None)
    significant = [leaf.end for leaf in scan.leaves if leaf.category != "article"]
    last = frozenset(k.category for k in functions if k.end == max(significant, default=0))
    seen = frozenset(leaf.category for leaf in functions)
    return Expectation(categories, last, seen, *_topic(schema, _last_terms(scan.leaves), length))


def _last_terms(leaves: list[Leaf]) -> list[Leaf]:
    """The best readings of the last word or name that stands for something in the graph."""
    covered = {at for k in leaves if isinstance(k.value, str) for at in range(k.start, k.end)}
    terms = [
        leaf
        for leaf in leaves
        if (isinstance(leaf.value, Lexeme) and leaf.value.usages)
        or (leaf.category in ("class", "name") and not covered >= {*range(leaf.start, leaf.end)})
    ]
    auxiliaries = {(k.start, k.end) for k in leaves if k.category in ("be", "do", "have")}
    terms = [k for k in terms if not k.guess and (k.start, k.end) not in auxiliaries]
    span = max(((leaf.end, -leaf.start) for leaf in terms), default=None)
    last = [leaf for leaf in terms if (leaf.end, -leaf.start) == span]
    # "Countries in" speaks of the class, and "country of" of a thing's country.
    is_owned = any(k.category == "of" and k.start >= last[0].end for k in leaves if last)
    return last if is_owned else [leaf for leaf in last if leaf.category == "class"] or last


def _topic(schema: Schema, terms: list[Leaf], length: int) -> tuple[Sorts, Sorts, tuple[Path, ...]]:
    topic, relations = 0, list[Path]()
    for leaf in terms:
        if isinstance(leaf.value, Phrase):
            topic |= leaf.value.sorts
            continue
        best = leaf.value.usages[0].cost
        for usage in (u for u in leaf.value.usages if u.cost < best + _RIVAL_SENSES and u.relation):
            if leaf.category in ("verb", "participle"):
                relations += [inverse(usage.relation), usage.relation]
            # A noun has a place for its owner only after "of".
            elif leaf.category != "noun" or leaf.end < length:
                relations.append(usage.relation)
            else:
                topic |= schema.range(usage.relation)
    wanted = 0
    for relation in relations:
        wanted |= schema.domain(relation)
    if not relations:
        for step in schema.edges:
            wanted |= schema.take(step, topic)
    return topic or wanted, wanted, tuple(relations)


@cache
def _first_words(language: str) -> dict[str, dict[str, float]]:
    """For each phrase, the classes of words that it can start with, and the templates' cost."""
    starts: dict[str, dict[str, float]] = defaultdict(dict)
    for template in pack(language).templates:
        known = starts[template.category].get(template.symbols[0], template.cost)
        starts[template.category][template.symbols[0]] = min(known, max(template.cost, 0))
    closed = {}
    for category, firsts in starts.items():
        costs, fresh = dict(firsts), list(firsts)
        for symbol in fresh:
            for first, cost in starts.get(symbol, {}).items():
                if costs[symbol] + cost < costs.get(first, float("inf")):
                    costs[first] = costs[symbol] + cost
                    fresh.append(first)
        closed[category] = {symbol: cost for symbol, cost in costs.items() if symbol not in starts}
    return closed
