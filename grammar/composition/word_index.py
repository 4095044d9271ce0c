"""One language's lexicon, indexed by word form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...kg.support.folding import fold
from ...kg.support.lazy import lazy
from ..costs import feature
from ..language.entry import Entry, Form, Frame, Word
from ..language.inflection import inflector
from ..language.pack import Pack
from ..language.vocabulary import vocabulary
from ..meaning.paths import NO_PATH, Path, Step
from ..schema.sorts import Schema, Sorts
from .phrases import Lexeme, Usage

_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)
_NOT_FINITE = {Form.PARTICIPLE, Form.GERUND}
_LONGER_DOUBT = 0.09
_OPTION_DOUBT = 0.2
_MAX_SENSES = 40
_CATEGORIES = {
    Frame.CLASS_NOUN: "class",
    Frame.NOUN_PP: "noun",
    Frame.TRANSITIVE: "verb",
    Frame.INTRANSITIVE_PP: "verb",
    Frame.ADJECTIVE: "adjective",
    Frame.NAME: "name",
}

_Keys = tuple[tuple[Form, str], ...]


class WordIndex:
    def __init__(self, pack: Pack, entries: Iterable[Entry]) -> None:
        self.pack = pack
        self.entries = list(entries)
        self.prepositions: dict[str, list[Usage]] = defaultdict(list)
        # The first steps of the verbs that take each preposition.
        self.steps_by_preposition: dict[str, set[Step]] = defaultdict(set)
        # For a verb in two parts: its first word, then the rest and the whole.
        self.split_verbs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.forms: dict[str, list[tuple[Form, list[Usage]]]] = defaultdict(list)
        self._light: dict[str, set[Form]] = defaultdict(set)
        self._by_word: dict[tuple[str, Frame, Word], list[Usage]] = defaultdict(list)
        for entry in _with_preferences(self.entries):
            self._add(entry)
        for (language, frame, word), usages in self._by_word.items():
            for form, key in self._keys(language, frame, word):
                self.forms[key].append((form, usages))
        for lemma in pack.light_verbs:
            for form, key in self._keys(pack.language, Frame.TRANSITIVE, Word(lemma)):
                self._light[key].add(form)
        self._single_words = [key for key in (*self.forms, *pack.function_words) if " " not in key]
        self.lookup = lru_cache(20_000)(self._lookup)
        self.of_concept = lru_cache(200)(self._of_concept)

    def __contains__(self, key: str) -> bool:
        return key in self.forms or key in self._light

    def _add(self, entry: Entry) -> None:
        plain = {self.pack.preposition(word) for word in entry.word.prepositions}
        usage = Usage(
            entry,
            _cost(entry, self.pack.language),
            frozenset(plain | {""} if entry.frame is Frame.TRANSITIVE else plain),
        )
        if entry.frame is Frame.PREPOSITION:
            self.prepositions[self.pack.preposition(entry.word.lemma)].append(usage)
            return
        self._by_word[entry.language, entry.frame, entry.word].append(usage)
        if entry.frame in _VERBS and entry.language == self.pack.language:
            for preposition in plain - {""}:
                self.steps_by_preposition[preposition].update(usage.relation.first_steps)

    def _keys(self, language: str, frame: Frame, word: Word) -> _Keys:
        keys, phrases = _keys_of(language, frame, word)
        if not phrases:
            return keys
        for key in [key for _, key in phrases if frame in _VERBS]:
            first, _, rest = key.partition(" ")
            self.split_verbs[first].add((rest, key))
        plain = [(form, self.pack.plain(key.split())) for form, key in phrases]
        return tuple(dict.fromkeys((*keys, *plain)))

    def _lookup(self, key: str) -> list[tuple[str, Lexeme]]:
        """The word's categories, each with all its senses of that category."""
        grouped: dict[str, dict[Usage, set[Form]]] = defaultdict(lambda: defaultdict(set))
        for form, usages in self.forms.get(key, ()):
            for usage in usages:
                grouped[_CATEGORIES.get(usage.entry.frame, form.value)][usage].add(form)
        written = {c for c, senses in grouped.items() if any(u.entry.source for u in senses)}
        # A word that is one class's own name is hardly a loose word for something else.
        taken = any(usage.entry.doubt < 0.12 for usage in grouped.get("class", ()))
        found = []
        for category, senses in grouped.items():
            forms = set[Form]().union(*senses.values())
            # That a lexicon has "films of" does not stop "films" from naming their class.
            outranked = category in written if category == "class" else bool(written)
            ranked = _ranked(senses, outranked, taken and category == "class")
            lexeme = Lexeme(
                key,
                ranked,
                plural=Form.SINGULAR not in forms,
                feminine=self._is_feminine(key, ranked[0].entry),
                names_class=taken,
            )
            found += _verb(lexeme, forms) if category == "verb" else [(category, lexeme)]
        if key in self._light:
            found += _verb(Lexeme(key, vague="light"), self._light[key])
        return found

    def _is_feminine(self, key: str, entry: Entry) -> bool:
        """Whether the form is the feminine of a masculine noun, as "Autorinnen" is of "Autor"."""
        endings = self.pack.feminine_endings
        is_masculine = entry.frame in (Frame.CLASS_NOUN, Frame.NOUN_PP) and entry.word.gender == "m"
        lemma = fold(entry.word.lemma)
        return (
            is_masculine
            and key.endswith(endings)
            and not lemma.endswith(endings)
            and " " not in lemma
        )

    def corrections(self, key: str) -> list[str]:
        """The known words that a typing slip could have turned into this one."""
        if len(key) < 4:
            return []
        near: Any = process.extract(
            key, self._single_words, scorer=OSA.distance, score_cutoff=1 + (len(key) > 8), limit=4
        )
        return [
            word
            for word, distance, _ in near
            if distance == near[0][1] and word[0] == key[0] and len(word) > 4
        ]

    def _of_concept(self, concept: str, field: str) -> tuple[Usage, ...]:
        """The senses of the usual word for a general concept, among its nouns, verbs or "more"."""
        usual = getattr(vocabulary(self.pack.language).get(concept), field, ())[:1]
        lemmas = {expression.word.lemma for expression in usual}
        frames = {"nouns": (Frame.NOUN_PP,), "verbs": _VERBS}.get(field, (Frame.GRADABLE,))
        found = (
            usage
            for (_, frame, word), usages in self._by_word.items()
            if frame in frames and word.lemma in lemmas
            for usage in usages
        )
        return tuple(sorted(found, key=lambda usage: usage.cost))

    def quantity(self, concept: str, schema: Schema, owners: Sorts) -> Path:
        """The owners' number that the concept surely names, if they have one."""
        sure = (usage.relation for usage in self.of_concept(concept, "nouns") if usage.is_sure)
        return next(
            (path for path in sure if schema.follow(path, owners) & schema.numbers), NO_PATH
        )

    def siblings(self, step: Step) -> Iterator[Path]:
        """The other senses of the verbs that can mean this step."""
        return iter(self._verb_senses.get(Path.of(step), ()))

    @lazy
    def _verb_senses(self) -> dict[Path, dict[Path, None]]:
        found: dict[Path, dict[Path, None]] = {}
        for (_, frame, _), usages in self._by_word.items():
            if frame in _VERBS:
                sure = dict.fromkeys(usage.relation for usage in usages if usage.is_sure)
                for relation in sure:
                    found.setdefault(relation, {}).update(sure)
        return found


@lru_cache(50_000)
def _keys_of(language: str, frame: Frame, word: Word) -> tuple[_Keys, _Keys]:
    """All of a word's keys, and those of several words. Each language indexes a term's own name."""
    forms = inflector(language).forms(word, frame)
    keys = dict.fromkeys([(form, fold(text)) for form, texts in forms.items() for text in texts])
    phrases = tuple([it for it in keys if " " in it[1]])
    keys |= dict.fromkeys([(form, key.replace(" ", "")) for form, key in phrases])
    return tuple(keys), phrases


def _cost(entry: Entry, language: str) -> float:
    return _features(entry.doubt, bool(entry.source), entry.language != language, entry.frame)


@lru_cache(5_000)
def _features(doubt: float, written: bool, foreign: bool, frame: Frame) -> float:
    grade = (
        "written" if written else "own_name" if doubt < 0.1 else "close" if doubt < 0.3 else "loose"
    )
    return (
        feature("sense.doubt", doubt)
        + feature(f"sense.{grade}")
        + feature(f"sense.{grade}_{frame}", grade == "loose")
        + feature("sense.foreign", foreign)
    )


def _with_preferences(entries: list[Entry]) -> Iterator[Entry]:
    """Written senses all rank alike, so where several fit, the shortest path is preferred.

    A verb for a choice of paths may also mean just one of them: "in which city does she live?"
    """
    written = [entry for entry in entries if entry.source and entry.sense.relation]
    shortest: dict[tuple[Frame, Word], int] = {}
    for entry in sorted(written, key=lambda entry: entry.sense.relation.length):
        shortest.setdefault((entry.frame, entry.word), entry.sense.relation.length)
    for entry in entries:
        path = entry.sense.relation
        if not (entry.source and path):
            yield entry
            continue
        extra = path.length - shortest[entry.frame, entry.word]
        yield replace(entry, doubt=entry.doubt + _LONGER_DOUBT * extra / (extra + 1))
        for option in path.options if path.is_choice and entry.frame in _VERBS else ():
            if option.steps:
                sense = replace(entry.sense, relation=option)
                yield replace(entry, sense=sense, doubt=entry.doubt + _OPTION_DOUBT)


def _outranked(usage: Usage) -> float:
    return feature("sense.outranked") + feature("sense.far_fetched", usage.entry.doubt > 0.6)


def _ranked(usages: Iterable[Usage], written: bool, taken: bool) -> tuple[Usage, ...]:
    def outranked(usage: Usage) -> bool:
        return not usage.entry.source and (written or (taken and usage.entry.doubt > 0.28))

    scored = [
        replace(u, cost=u.cost + _outranked(u), outranked=True) if outranked(u) else u
        for u in usages
    ]
    best: dict[object, Usage] = {}
    for usage in sorted(scored, key=lambda usage: usage.cost):
        best.setdefault((usage.entry.sense, usage.prepositions), usage)
    ranked = tuple(best.values())[:_MAX_SENSES]
    return tuple(u for n, u in enumerate(ranked) if n < 12 or u.cost < ranked[0].cost + 0.3)


def _verb(lexeme: Lexeme, forms: set[Form]) -> list[tuple[str, Lexeme]]:
    """A form such as "founded" is both; as a participle it may do all that a finite verb does."""
    found = []
    if forms - _NOT_FINITE:
        found.append(("verb", Lexeme(lexeme.text, lexeme.usages, True, vague=lexeme.vague)))
    if forms & _NOT_FINITE:
        found += [("verb", lexeme), ("participle", lexeme)]
    return found
