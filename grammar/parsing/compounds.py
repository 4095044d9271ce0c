"""Words that a language writes as one, such as German compounds."""

from functools import lru_cache

from ...kg.names.matches import Names
from ...kg.support.folding import fold
from ..composition.word_index import WordIndex
from ..language.concepts import concept_index
from ..language.pack import pack
from ..language.thesaurus import is_listed
from ..language.tokens import Token

_SHORTEST_PART = 4


@lru_cache(20_000)
def parts_of(word: str, language: str) -> tuple[str, ...]:
    """A compound that no dictionary explains, as the words that one does; else the word alone."""

    def is_known(text: str) -> bool:
        return bool(concept_index(language).evoked(text)) or is_listed(text, language)

    links = sorted(pack(language).compound_links, key=len, reverse=True)
    if not links or len(word) < 2 * _SHORTEST_PART - 1 or is_known(word):
        return (word,)
    for cut in range(_SHORTEST_PART - 1, len(word) - _SHORTEST_PART + 1):
        for link in links if is_known(word[cut:]) else ():
            first = word[:cut].removesuffix(link)
            parts = parts_of(first, language)
            if word[:cut].endswith(link) and len(first) > 2 and all(map(is_known, parts)):
                return (*parts, word[cut:])
    return (word,)


class Compounds:
    def __init__(self, words: WordIndex, names: Names) -> None:
        self._words, self._pack, self._names = words, words.pack, names

    def split(self, token: Token) -> list[Token]:
        """A compound that no entry lists, as its known parts."""
        if not self._pack.compound_links or len(token.key) < 7 or self._is_word(token.key):
            return [token]
        cuts = [] if self._names.exact([token.key]) else self._cuts(token.text, 3)
        if not cuts:
            return [token]
        # A general word stays whole, unless it is a function of a term, as "Gesamtbetrag" is.
        first = self._whole_word(token.text[: cuts[0][1]]) or ""
        is_figure = self._pack.value(first, "function") is not None
        if not is_figure and concept_index(self._pack.language).evoked(token.text):
            return [token]
        parts = [(token.text[a:b], token.start + a, token.start + b) for a, b in cuts]
        return [
            Token(text, self._whole_word(text) or fold(text), start, end)
            for text, start, end in parts
        ]

    def _is_word(self, key: str) -> bool:
        return key in self._words or key in self._pack.function_words

    def _whole_word(self, stem: str) -> str | None:
        """A compound drops an ending of its first part: "höchst" in "höchstgelegen"."""
        keys = (fold(stem + ending) for ending in self._pack.compound_links)
        return next((key for key in keys if self._is_word(key)), None)

    def _is_part(self, text: str) -> bool:
        key = fold(text)
        return len(key) > 3 and (
            self._whole_word(text) is not None
            or concept_index(self._pack.language).has_lemma(text)
            or bool(self._names.exact([key]))
        )

    def _cuts(self, text: str, depth: int) -> list[tuple[int, int]]:
        """The longest known head first, so "Buch|preisträger" comes before "Buchpreis|träger"."""
        for cut in range(3, len(text) - 2):
            head = fold(text[cut:])
            known = head in self._words or (head in self._pack.function_words and len(head) > 5)
            if not known and not (depth < 3 and self._is_part(text[cut:])):
                continue
            for link in self._pack.compound_links:
                first = text[:cut].removesuffix(link)
                if text[:cut].endswith(link):
                    if self._is_part(first):
                        return [(0, len(first)), (cut, len(text))]
                    if depth > 1 and (earlier := self._cuts(first, depth - 1)):
                        return [*earlier, (cut, len(text))]
        return []
