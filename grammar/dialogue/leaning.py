"""Whether a message that the grammar could not read may lean on the turns before it."""

from ...kg.support.folding import fold
from ..language.pack import pack
from ..understanding import Understanding

_OPENS_FOLLOW_UP = ("instead", "only", "sort", "and", "without", "except")
_OPENS_QUESTION = ("wh", "which", "how", "how_many", "how_much", "request", "be", "do", "exists")


def may_lean_on_earlier_turns(message: str, understanding: Understanding) -> bool:
    words, function_words = fold(message).split(), pack(understanding.language)
    phrases = [" ".join(words[start : start + size]) for start in range(3) for size in (1, 2, 3, 4)]

    def holds(phrases: list[str], categories: tuple[str, ...]) -> bool:
        return any(
            function_words.value(it, kind) is not None for it in phrases for kind in categories
        )

    return (
        all(mention.kind == "property" for mention in understanding.mentions)
        or holds(phrases[:4], _OPENS_FOLLOW_UP)
        or not holds(phrases, _OPENS_QUESTION)
        or any(
            function_words.value(word, "anaphor") not in (None, "place")
            and function_words.value(word, "article") is None
            for word in words
        )
    )
