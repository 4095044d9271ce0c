"""The words that a small model's checks and the reuse of pairs depend on.

They are the language packs' function words, and the few more of each pack's cues.toml.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from ...kg.support.folding import fold
from ...kg.support.languages import pack_file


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


# The classes of function words that each kind is made of, each as "class" or "class.value".
_FUNCTION_WORDS = {
    "requests": ("request", "which"),
    "count": ("how_many", "number_of"),
    "negation": ("not", "no", "without", "except"),
    "greatest": ("function.max",),
    "least": ("function.min", "greatest.less"),
    "extreme": ("most", "greatest", "latest"),
    "comparison": ("comparator", "time_comparator", "greater"),
    "average": ("function.avg",),
    "sum": ("function.sum",),
    "order": ("sort", "direction"),
    "alternative": ("or",),
    "when": ("wh.when", "year_word"),
    "where": ("wh.where",),
    "how_many": ("how_many",),
    "open": ("which", "how", "how_many", "request", "wh.who", "wh.whom", "wh.where", "wh.when"),
}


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
    words, listed = pack_file(language, "grammar").get("words", {}), []
    for name, _, value in (it.partition(".") for it in _FUNCTION_WORDS.get(kind, ())):
        given = words.get(name, {})
        by_value = {"": given} if isinstance(given, str) else given
        listed += [text for key, text in by_value.items() if value in (key, "")]
    listed.append(pack_file(language, "cues").get(kind, ""))
    return [word.strip() for text in listed for word in text.split(",") if word.strip()]


@cache
def _pattern(language: str, kind: str) -> re.Pattern[str]:
    words = [fold(text) + r"\w*" * text.endswith("*") for text in _listed(language, kind)]
    words.sort(key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(words)})\b" if words else "(?!)")
