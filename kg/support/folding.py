"""One spelling for all the ways in which people type a word."""

import re
import unicodedata
from functools import lru_cache

_MARKS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_UNDECOMPOSABLE = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


@lru_cache(10_000)
def fold(text: str) -> str:
    """Words in lower case, one space apart, without accents or punctuation; "ae" equals "ä"."""
    text = text.casefold()
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKD", text)).translate(_UNDECOMPOSABLE)
    text = text.replace("ae", "a").replace("oe", "o").replace("ue", "u")
    return text if text.isalnum() else " ".join(_WORD.findall(text))
