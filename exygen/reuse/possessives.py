"""A question with a possessive, said with "of": "Peru's capital" is "the capital of Peru"."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from .words import words_of


class _Possessive(NamedTuple):
    ending: re.Pattern[str]
    preposition: str
    # Those that the thing owned may get, if the language's questions must match in their articles.
    articles: tuple[str, ...] = ("",)


_POSSESSIVES = {
    "en": _Possessive(re.compile(r"(?<=[\w.])['’]s\b|(?<=s)['’](?!\w)"), "of"),
    "de": _Possessive(
        re.compile(r"(?<=\w\w)['’]?s\b(?!['’])|(?<=[sxzß])['’](?!\w)"),
        "von",
        ("der ", "die ", "das "),
    ),
}
_OWNER_WORDS = 6
_OWNED_WORDS = 3
_MOST_ENDINGS = 4


def without_possessive(question: str, language: str) -> Iterator[str]:
    """Each way to cut out an owner and a thing owned. Most are nonsense, and fit no pair."""
    if language not in _POSSESSIVES:
        return
    possessive, words = _POSSESSIVES[language], words_of(question)
    for ending in list(possessive.ending.finditer(question))[-_MOST_ENDINGS:]:
        starts = [word.start for word in words if word.start < ending.start()][-_OWNER_WORDS:]
        ends = [word.end for word in words if word.start >= ending.end()][:_OWNED_WORDS]
        for start in starts:
            before, owner = question[:start], question[start : ending.start()]
            of_owner = f"{possessive.preposition} {owner}"
            # German also puts the owner last: "die Hauptstadt Perus".
            yield before + of_owner + question[ending.end() :]
            for end, article in product(ends, possessive.articles):
                owned = question[ending.end() : end].strip()
                yield f"{before}{article}{owned} {of_owner}{question[end:]}"
