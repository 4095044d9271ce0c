"""A question, with what is already known of its words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import Term
from ...kg.support.folding import fold
from .operator_words import phrases, without

# The tries of this turn, each with its "sparql" and its "error".
Failures = Sequence[Mapping[str, Any]]


class Mention(Protocol):
    """Words of the question, and a class, property, entity or value that they may stand for."""

    @property
    def words(self) -> str: ...

    @property
    def term(self) -> Term: ...

    @property
    def kind(self) -> str: ...

    @property
    def property(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Found:
    words: str
    term: Term
    kind: str
    property: str | None = None


@dataclass(frozen=True)
class Question:
    text: str
    language: str = "en"
    # Mentions with the same words are alternatives, the likeliest first.
    mentions: Sequence[Mention] = ()
    # Words for which the grammar found no term and no name.
    unknown: Sequence[str] = ()
    # The last answered turns, oldest first.
    history: Sequence[Pair] = ()
    # What the grammar made of the question without being sure, each in words and as a query.
    readings: Sequence[Pair] = ()
    # The language of a question that is in none of the packs'.
    foreign: str | None = None

    @property
    def spoken(self) -> str:
        return self.foreign or self.language

    def alternatives(self, *kinds: str) -> dict[str, list[Mention]]:
        """By their words, the mentions whose likeliest meaning is of one of these kinds."""
        return {words: group for words, group in self._groups.items() if group[0].kind in kinds}

    @cached_property
    def _groups(self) -> dict[str, list[Mention]]:
        """Without "York" inside "New York", or a "show" that only asks for the answer."""
        groups: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            if all(mention.term != known.term for known in groups.get(mention.words, ())):
                groups.setdefault(mention.words, []).append(mention)
        return {
            words: group
            for words, group in groups.items()
            if not self._is_part(words, groups) and not self._is_function_word(words, group[0].kind)
        }

    def _is_part(self, words: str, others: Iterable[str]) -> bool:
        key = f" {fold(words)} "
        longer = [other for other in others if key in f" {fold(other)} " != key]
        return bool(longer) and key not in f" {without(self.text, longer)} "

    def _is_function_word(self, words: str, kind: str) -> bool:
        key, text = tuple(fold(words).split()), fold(self.text)
        opens = key in phrases(self.language, "requests") and text.startswith(fold(words))
        counts = any(
            set(key) <= set(phrase) and " ".join(phrase) in text
            for phrase in phrases(self.language, "count")
        )
        negates = key in phrases(self.language, "negation")
        return not key or (kind == "property" and (opens or counts or negates))

    def names(self) -> list[str]:
        """The words that name an entity or a value."""
        return list(self.alternatives("entity", "value"))

    def head(self) -> list[Mention]:
        """The first class or property that is named, which is as a rule what is asked for."""
        text, groups = f" {fold(self.text)} ", self.alternatives("class", "property")
        places = {words: at for words in groups if (at := text.find(f" {fold(words)} ")) >= 0}
        return groups[min(places, key=places.__getitem__)] if places else []
