"""How two words are related, within a language or across two, by the wordnets in data/thesaurus."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ...kg.support.resources import ROOT
from .entry import Frame
from .inflection import inflector

# A sense's id opens with the letter of its part of speech.
_NOUN = "n"
_FRAMES = {_NOUN: Frame.NOUN_PP, "v": Frame.TRANSITIVE, "a": Frame.GRADABLE}


class Kinship(IntEnum):
    """Of one word to another, the closest last."""

    # The thesaurus has both, and no link between them.
    UNRELATED = 0
    UNKNOWN = 1
    SIBLING = 2
    NARROWER = 3
    BROADER = 4
    DERIVED = 5
    SYNONYM = 6


class _Senses(NamedTuple):
    own: frozenset[str]
    broader: frozenset[str]
    derived: frozenset[str]


def kinship(word: str, language: str, other: str, other_language: str) -> Kinship:
    ours, theirs = _senses(word, language), _senses(other, other_language)
    if not (ours.own and theirs.own):
        return Kinship.UNKNOWN
    shared = {
        Kinship.SYNONYM: ours.own & theirs.own,
        Kinship.DERIVED: ours.own & theirs.derived or ours.derived & theirs.own,
        Kinship.BROADER: ours.own & theirs.broader,
        Kinship.NARROWER: ours.broader & theirs.own,
        Kinship.SIBLING: ours.broader & theirs.broader,
    }
    return next((kind for kind, senses in shared.items() if senses), Kinship.UNRELATED)


def is_listed(word: str, language: str) -> bool:
    return bool(_senses(word, language).own)


@lru_cache(2_000)
def translated_nouns(word: str, language: str, into: str) -> list[str]:
    """The other language's nouns for any sense of the word."""
    nouns = sorted(sense for sense in _senses(word, language).own if sense.startswith(_NOUN))
    text = _text(into)
    places = (found.start() for sense in nouns for found in re.finditer(rf"{sense}[ \n]", text))
    return list(dict.fromkeys(_line_at(text, at).partition("\t")[0] for at in places))


@lru_cache(50_000)
def _senses(word: str, language: str) -> _Senses:
    """Of the word itself, and of each lemma that it may be a form of."""
    own = set(_listed(language, word.lower()))
    for letter, frame in _FRAMES.items():
        for lemma in inflector(language).lemmas(word.lower(), frame):
            own.update(s for s in _listed(language, lemma.lower()) if s.startswith(letter))
    return _Senses(frozenset(own), _linked(own, "broader"), _linked(own, "derived"))


def _linked(senses: Iterable[str], link: str) -> frozenset[str]:
    return frozenset(other for sense in senses for other in _listed(link, sense))


def _listed(name: str, key: str) -> list[str]:
    """The sorted file is searched as it is, since a dictionary takes ten times the memory."""
    text, start = _text(name), f"{key}\t"
    line = _line_at(text, bisect_left(range(len(text)), start, key=partial(_line_at, text)))
    return line.removeprefix(start).split() if line.startswith(start) else []


def _line_at(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 : text.find("\n", position)]


@cache
def _text(name: str) -> str:
    """Empty for a language that has no file."""
    file = ROOT / "data" / "thesaurus" / f"{name}.tsv.gz"
    return gzip.decompress(file.read_bytes()).decode() if file.exists() else ""
