"""The new part of a follow-up such as "And in Peru?", for a question that has no tree."""

import re
from collections.abc import Iterator

from ...kg.support.folding import fold
from ..language.pack import LANGUAGES, pack

_OPENING = ("instead", "prep", "article")
_MOST_WORDS = 12


def new_words(message: str) -> Iterator[str]:
    """What is left after each run of opening words, since a name may start with one of them."""
    text = message.strip(" ¿?¡!.")
    words = list(re.finditer(r"\S+?(?:['’]|(?!\S))", text))
    if len(words) > _MOST_WORDS:
        return
    starts = [0]
    for start, word in enumerate(words):
        if start in starts:
            yield text[word.start() :]
            ends = range(start + 1, len(words))
            starts += [end for end in ends if _opens(text[word.start() : words[end].start()])]


def _opens(words: str) -> bool:
    key = fold(words)
    return any(pack(code).value(key, kind) is not None for code in LANGUAGES for kind in _OPENING)
