"""Trying out entries for the words of a message that the lexicon lacks."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from itertools import groupby

from ..composition.phrases import Lexeme
from ..composition.word_index import WordIndex
from ..language.entry import Entry
from ..parsing.scanner import Scan

Span = tuple[int, int]


def with_entries(words: WordIndex, entries: Iterable[Entry]) -> WordIndex:
    """A copy that knows the entries too. Unlike a new index, it is cheap enough for one turn."""
    added = WordIndex(words.pack, entries)
    joined = copy(words)
    joined.forms = copy(added.forms)
    joined.forms.update(words.forms)

    def lookup(key: str) -> list[tuple[str, Lexeme]]:
        return words.lookup(key) if key in words else added.lookup(key)

    joined.lookup = lru_cache(1_000)(lookup)
    return joined


def unknown_spans(scan: Scan, *, slips: bool = False) -> list[Span]:
    """The runs of words that nothing explains; with `slips`, or only a guess at a typing slip."""
    positions = set(scan.unknown)
    if slips:
        sure = (k for k in scan.leaves if not k.guess or k.guess.kind != "typo")
        mended = (k for k in scan.leaves if k.guess and k.guess.kind == "typo")
        positions |= {i for k in mended for i in range(k.start, k.end)} - {
            i for k in sure for i in range(k.start, k.end) if k.category != "verb" or k.value.usages
        }
    runs = groupby(enumerate(sorted(positions)), key=lambda pair: pair[1] - pair[0])
    spans = ([position for _, position in run] for _, run in runs)
    return [(span[0], span[-1] + 1) for span in spans]
