"""The names of classes and properties, read as words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from ...kg.profile.partitions import Description, Profile
from ...kg.rdf.local_names import is_opaque, readable_name
from ...kg.support.folding import fold
from ...kg.view.view import VIEW, is_builtin
from ...kg.view.vocabulary import translations, words_for
from ..language.concepts import concept_index, is_kind
from ..language.pack import LANGUAGES, listed, pack
from .abbreviations import expansions

_BRACKETED = re.compile(r"\s*\((.*?)\)")
# An entity such as McAllen keeps this hump, but "dateOfBirth" must not.
_HUMP = re.compile(r"(?<=[A-Z][a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
_MAX_WORDS = 6
_LOCAL_NAME_DOUBT = 0.03
_LOOSE_DOUBT = 0.3
_ABBREVIATION_DOUBT = 0.25
# Among more, a wrongly spelled-out name would too often fit a question.
_MOST_PROPERTIES = 300
_ENDINGS = {"name", "identifier", "code", "date"}
_SURE_OF_LANGUAGE = 0.4


@dataclass(frozen=True, slots=True)
class TermName:
    words: tuple[str, ...]
    language: str
    doubt: float = 0.0
    unit: str | None = None
    # What the values count: a million, for "cost in millions".
    scale: int = 1

    @property
    def text(self) -> str:
        return " ".join(self.words)


class NameReader:
    """Reading a language takes time, so the translations that come with published vocabularies
    are left to a reader of their own, whose `translated` is their language."""

    def __init__(self, profile: Profile, translated: str | None = None) -> None:
        self._profile, self._translated = profile, translated
        self.language = self._language_of_local_names()

    def names(self, iri: str) -> list[TermName]:
        found: dict[tuple[str, str], TermName] = {}
        for text, language, doubt in self._texts(iri):
            for name in self._read(text, language, doubt):
                found.setdefault((name.text, name.language), name)
        return list(found.values())

    def plain_names(self, iri: str) -> set[tuple[str, str]]:
        """The texts and languages of its own names, without the cost of analysing them."""
        texts = ((text, language) for text, language, doubt in self._texts(iri) if doubt < 0.1)
        return {(" ".join(_WORD.findall(_HUMP.sub(" ", t).lower())), tag) for t, tag in texts}

    def _texts(self, iri: str) -> Iterator[tuple[str, str, float]]:
        description = self._profile.descriptions.get(iri, Description())
        for labels, doubt, step in (
            (description.labels, 0.0, 0.0),
            (description.alternative_labels, 0.04, 0.002),
            (description.loose_labels, _LOOSE_DOUBT, 0.0),
        ):
            for position, label in enumerate(labels):
                language = (label.language or self.language).split("-")[0]
                is_published = (
                    language != LANGUAGES[0] and (label.value, language) in translations()
                )
                if language in LANGUAGES and self._translated == (
                    language if is_published else None
                ):
                    yield label.value, language, doubt + step * min(position, 10)
        if self._translated:
            return
        if not (is_opaque(iri) or iri.startswith(VIEW)) or not description.labels:
            # A published vocabulary's words say it better than "related" or "prefLabel" do.
            is_worded = bool(description.labels and words_for(iri))
            yield (
                readable_name(iri),
                self.language,
                _LOOSE_DOUBT if is_worded else _LOCAL_NAME_DOUBT,
            )
        for comment in description.comments:
            language = (comment.language or self.language).split("-")[0]
            # A comment as short as a label is one.
            if language in LANGUAGES and len(comment.value.split()) <= 3:
                yield comment.value, language, 0.3

    def _read(self, text: str, language: str, doubt: float) -> Iterator[TermName]:
        bracketed = _BRACKETED.search(text)
        unit = bracketed and self._unit(bracketed[1], language)
        if bracketed and bracketed[1].isupper() and not unit:
            yield TermName((bracketed[1].lower(),), language, doubt + 0.04)
        plain = _BRACKETED.sub("", text)
        plain = _HUMP.sub(" ", readable_name("x:" + plain) if plain.isalnum() else plain)
        words = _WORD.findall(plain.lower())
        # Whoever writes a label with spaces runs no words together, unless the language does.
        if pack(language).compound_links or doubt == _LOCAL_NAME_DOUBT or " " not in text:
            words = [part for word in words for part in self._unglued(word, language)]
        prefixes = listed(pack(language).naming["prefixes"])
        while len(words) > 1 and words[0] in prefixes:
            words.pop(0)
        size, suffix = self._unit_at_end(words, language)
        unit, words = suffix or unit, words[: len(words) - size]
        own, scale = pack(language), 1
        if len(words) > 1 and (magnitude := own.value(fold(words[-1]), "magnitude")):
            scale = int(magnitude)
            words.pop()
        # "Height in metres" is a height, and the comment "In metres" is no name.
        if words and (unit or scale > 1) and fold(words[-1]) == own.locative:
            words.pop()
        # A "price per night" is asked for as a price.
        if len(words) > 2 and own.value(fold(words[-2]), "per") is not None:
            yield TermName(tuple(words[:-2]), language, doubt + 0.1, unit or None, scale)
        if 0 < len(words) <= _MAX_WORDS:
            yield TermName(tuple(words), language, doubt, unit or None, scale)
            for spelled in self._spelled_out(words, language):
                yield TermName(spelled, language, doubt + _ABBREVIATION_DOUBT, unit or None)

    def _unit_at_end(self, words: list[str], language: str) -> tuple[int, str | None]:
        """How many words, and the unit: "square kilometres" before "kilometres"."""
        for size in (2, 1):
            if len(words) > size and (size > 1 or self._may_be_unit(words[-1], language)):
                # A price per kilometre is not in kilometres.
                is_rate = pack(language).value(fold(words[-size - 1]), "per") is not None
                if unit := self._unit(" ".join(words[-size:]), language):
                    return (0, None) if is_rate else (size, unit)
        return 0, None

    def _spelled_out(self, words: list[str], language: str) -> list[tuple[str, ...]]:
        if len(self._profile.properties) > _MOST_PROPERTIES or len(words) > 3:
            return []
        options = [expansions(word, language) or (word,) for word in words]
        return [option for option in islice(product(*options), 8) if option != tuple(words)]

    @staticmethod
    def _may_be_unit(word: str, language: str) -> bool:
        """A symbol or a plural is one, as in "fee euros"; the "year" of "birth year" is not."""
        return len(word) <= 3 or not concept_index(language).has_lemma(word)

    @staticmethod
    def _unit(word: str, language: str) -> str | None:
        if pack(language).value(fold(word), "prep"):
            return None
        evoked = concept_index(language).evoked(word)
        return next((e.concept for e in evoked if is_kind(e.concept, "unit")), None)

    @staticmethod
    def _unglued(word: str, language: str) -> tuple[str, ...]:
        """Column names run words together, as in "orderdate"; so does German."""
        index = concept_index(language)
        if len(word) < 5 or not word.isalpha() or index.evoked(word):
            return (word,)
        for cut in range(len(word) - 2, 2, -1):
            for link in pack(language).compound_links or [""]:
                first, rest = word[:cut].removesuffix(link), word[cut:]
                known = len(first) > 2 and index.has_lemma(first) and index.evoked(rest)
                if known and (len(rest) > 2 or index.in_name(rest, "nouns")):
                    return first, rest
        # The head alone tells much: "custname" is a name, and "Höchsttempo" a speed.
        for cut in range(3, len(word) - 1):
            heads = {concept for concept, _, _ in index.in_name(word[cut:], "nouns")}
            compounding = pack(language).compound_links and len(word) - cut > 3
            if heads and (compounding or (heads & _ENDINGS and expansions(word[:cut], language))):
                return word[:cut], word[cut:]
        return (word,)

    def _language_of_local_names(self) -> str:
        own = (
            iri
            for iri in (*self._profile.classes, *self._profile.properties)
            if not is_builtin(iri)
        )
        terms = islice((iri for iri in own if not is_opaque(iri)), 300)
        words = [word for iri in terms for word in readable_name(iri).lower().split()]
        shares = {}
        for language in LANGUAGES:
            index = concept_index(language)
            shares[language] = sum(bool(index.evoked(word)) for word in words) / max(1, len(words))
            if shares[language] >= _SURE_OF_LANGUAGE + 0.2 or not words:
                break
        return max(shares, key=lambda language: shares[language])


def head_and_modifier(name: TermName) -> tuple[str, str] | None:
    """ "date" and "birth", for "birth date" and for "date of birth"."""
    own, words = pack(name.language), name.words
    if len(words) < 2:
        return None
    for position, word in enumerate(words[1:-1], 1):
        if own.value(fold(word), "of") is not None:
            modifier = [w for w in words[position + 1 :] if own.value(fold(w), "article") is None]
            return " ".join(words[:position]), " ".join(modifier)
    if own.naming["head_last"]:
        return words[-1], " ".join(words[:-1])
    return words[0], " ".join(words[1:])
