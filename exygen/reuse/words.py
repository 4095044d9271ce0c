"""A question as the words and signs that bear on its meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...kg.support.folding import fold
from ..grounding.operator_words import phrases

# Signs count, since "> 5", "< 5" and "-5" differ, as do "C" and "C++". Punctuation does not.
_WORD = re.compile(
    r"(?:(?<!\w)[-−])?\d+(?:[.,]\d+)*(?![^\W_])|(?:[^\W_]|[\u0300-\u036f])+"
    r"|!=|[<>=≤≥≠+*/%#&$€£°]"
)


@dataclass(frozen=True, slots=True)
class Word:
    key: str
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    return [Word(_key(match[0]), *match.span()) for match in _WORD.finditer(text)]


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(_key, _WORD.findall(text)))


def request_length(keys: Sequence[str], language: str) -> int:
    """How many of the first words only ask for the answer, as "can you list" does."""
    requests, at = phrases(language, "requests"), 0
    while size := max((len(p) for p in requests if tuple(keys[at : at + len(p)]) == p), default=0):
        at += size
    return at


def is_article(key: str, language: str) -> bool:
    return (key,) in phrases(language, "articles")


@lru_cache(maxsize=20_000)
def _key(word: str) -> str:
    return fold(word) if any(map(str.isalpha, word)) else word.replace("−", "-")
