"""Terms that share a word: "first and last name", "Vor- und Nachname", "ora di inizio e fine"."""

from collections.abc import Iterator

from ..language.pack import Pack
from ..language.tokens import Token

_LONGEST_HEAD = 2
_SHORTEST_SUFFIX = 3


def completed_terms(text: str, tokens: list[Token], pack: Pack) -> Iterator[tuple[int, int, str]]:
    """Spans that may be a term cut short, each with the whole term that it would stand for."""
    keys = [token.key for token in tokens]
    for at in range(1, len(keys) - 1):
        if pack.value(keys[at], "and") is None and pack.value(keys[at], "or") is None:
            continue
        second = at + 1 + (pack.value(keys[at + 1], "article") is not None)
        if text[tokens[at - 1].end : tokens[at].start].startswith("-"):
            yield from ((at - 1, at, keys[at - 1] + end) for end in _suffixes(keys[second:][:2]))
        elif pack.naming["head_last"]:
            for head in (keys[second + 1 :][:size] for size in range(1, _LONGEST_HEAD + 1)):
                if head and all(head):
                    yield at - 1, at, " ".join([keys[at - 1], *head])
        else:
            last = at + 1 + (pack.value(keys[at + 1], "of") is not None)
            for start in range(max(0, at - 2 - _LONGEST_HEAD), at - 1) if keys[last:] else ():
                yield at + 1, last + 1, pack.plain([*keys[start : at - 1], keys[last]])


def _suffixes(keys: list[str]) -> set[str]:
    """Of a word, which may have been split into two tokens."""
    words = {*keys[:1], "".join(keys)}
    return {word[cut:] for word in words for cut in range(1, len(word) - _SHORTEST_SUFFIX + 1)}
