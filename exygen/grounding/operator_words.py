"""The few words of each language that checks and reuse depend on, read from wording.toml."""

import re
import tomllib
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from ...kg.support.folding import fold
from ...kg.support.resources import ROOT


class Cue(StrEnum):
    """What a word of a question calls for. Of two that share a word, the earlier one counts."""

    MORE = "more"
    LESS = "less"
    GREATEST = "greatest"
    LEAST = "least"
    COUNT = "count"
    NEGATION = "negation"
    AVERAGE = "average"
    SUM = "sum"
    EXTREME = "extreme"
    COMPARISON = "comparison"
    ORDER = "order"
    ALTERNATIVE = "alternative"
    EACH = "each"


# "più" may be either of the first two, so these leave their words for one another.
_LOOSE = (Cue.EXTREME, Cue.COMPARISON, Cue.ORDER, Cue.ALTERNATIVE)


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((ROOT / "exygen" / "wording.toml").read_text(encoding="utf-8"))


def languages() -> list[str]:
    return list(_languages())


@cache
def phrases(language: str, kind: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(fold(text).split()) for text in _listed(language, kind))


def cues(text: str, language: str, names: Iterable[str] = ()) -> dict[Cue, str]:
    """Each cue with its words. A word inside one of `names` is no cue."""
    rest, found = without(text, names), {}
    for cue in Cue:
        pattern = _pattern(language, cue)
        if match := pattern.search(rest):
            found[cue] = match[0]
            rest = rest if cue in _LOOSE else pattern.sub("_", rest)
    return found


def says(text: str, language: str, kind: str) -> bool:
    return bool(_pattern(language, kind).search(fold(text)))


def wants_yes_or_no(text: str, language: str) -> bool | None:
    """None where the words do not tell."""
    folded = fold(text)
    if _pattern(language, "open").match(folded):
        return False
    if _pattern(language, "yes_no").match(folded):
        return None if _pattern(language, "open").search(folded) else True
    return None


def without(text: str, names: Iterable[str]) -> str:
    """The folded text, with a mark in place of each name."""
    rest = fold(text)
    for name in sorted(filter(None, map(fold, names)), key=len, reverse=True):
        rest = re.sub(rf"\b{re.escape(name)}\b", "_", rest)
    return rest


def _listed(language: str, kind: str) -> list[str]:
    return _languages().get(language, {}).get(kind, [])


@cache
def _pattern(language: str, kind: str) -> re.Pattern[str]:
    words = [fold(text) + r"\w*" * text.endswith("*") for text in _listed(language, kind)]
    return re.compile(rf"\b(?:{'|'.join(words)})\b" if words else "(?!)")
