"""Whether a word exists at all, in or outside the general vocabulary."""

import gzip
from bisect import bisect_left
from functools import cache, partial
from importlib.resources import files

from .concepts import concept_index


def is_real_word(word: str, language: str) -> bool:
    return bool(concept_index(language).evoked(word)) or _is_listed(word.lower(), language)


def _is_listed(word: str, language: str) -> bool:
    lines, sought = _dictionary(language), word.encode(errors="replace")
    at = bisect_left(range(len(lines)), sought, key=partial(_word_at, lines))
    return at < len(lines) and _word_at(lines, at) == sought


def _word_at(lines: bytes, at: int) -> bytes:
    """Of the line that holds the position."""
    start = lines.index(b'"', lines.rfind(b"\n", 0, at) + 1) + 1
    return lines[start : lines.index(b'"', start)]


@cache
def _dictionary(language: str) -> bytes:
    """pyspellchecker's sorted lines of `"word": count`, if it has any for the language.

    They are searched as they are. Parsing them would take ten times the time and the memory.
    """
    file = files("spellchecker") / "resources" / f"{language}.json.gz"
    return gzip.decompress(file.read_bytes()).strip(b"{} \r\n") if file.is_file() else b""
