"""The names, words and whole questions that continue what someone has typed. No model is used."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from ...kg.names.matches import Match, MatchKind
from ...kg.rdf.terms import Term
from ...kg.support.folding import fold
from ..composition.composer import Composer
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..language.entry import Form, Frame
from ..schema.sorts import Sorts
from .expectation import Expectation, expectation
from .word_list import Spelling, WordList

# A longer text takes too long to parse between two keys.
MAX_WORDS = 20
_FRAGMENT_WORDS = 4
_NAMES_SEEN = 300
_NAMES_SCORED = 20
_LONGEST_NAME = 80
_QUESTIONS = 3
# No check of a whole question starts later than this.
_CHECKING_SECONDS = 0.01
_WORDS_CHECKED = 7
_MISFIT = 1.0
_BEAM = 1.0
_WORD = re.compile(r"[^\W_][\w.&-]*")


@dataclass(frozen=True, slots=True)
class Completion:
    # The whole message, once this is taken.
    text: str
    # What is new in it.
    words: str
    kind: Literal["question", "name", "word"]
    # The class or property that tells what the words stand for.
    term: str | None = None


_Scored = tuple[float, Completion]


class Completer:
    """For one language. `works` tells whether a question has a sure reading and an answer."""

    def __init__(self, world: World, words: WordIndex, works: Callable[[str], bool]) -> None:
        self._world, self._pack = world, words.pack
        self._words = WordList(words.pack.language, words.entries)
        self._works = lru_cache(2_000)(works)
        # The words before the last stay the same for several keys.
        self._expectation = lru_cache(500)(lambda text: expectation(Composer(world, words), text))

    def complete(self, text: str, known: Sequence[str], count: int) -> list[Completion]:
        """`known` are questions that work."""
        began, words = time.monotonic(), list(_WORD.finditer(text))
        if not words or len(words) > MAX_WORDS or "\n" in text:
            return []
        questions = [Completion(q, q, "question") for q in _continuing(text, known)][:_QUESTIONS]
        found = self._endings(text, words)[: count - len(questions)]
        taken = {fold(question.text) for question in questions}
        found = [completion for completion in found if fold(completion.text) not in taken]
        for at, completion in enumerate(found[:_QUESTIONS]):
            in_time = time.monotonic() - began < _CHECKING_SECONDS
            if in_time and self._may_be_whole(completion) and self._works(completion.text):
                found[at] = replace(completion, kind="question")
        return [*found[:1], *questions, *found[1:]] if len(words) > 2 else [*questions, *found]

    def _may_be_whole(self, completion: Completion) -> bool:
        """Reading takes longest where it fails, so only a short text that lacked a name is read."""
        before = completion.text.removesuffix(completion.words).strip()
        is_short = len(before.split()) <= _WORDS_CHECKED
        return completion.kind == "name" and is_short and self._expectation(before).wants_name

    def _endings(self, text: str, words: list[re.Match[str]]) -> list[Completion]:
        """Of the longest run of last words that starts a name or a word; else of the last alone."""
        is_finished = words[-1].end() < len(text)
        if is_finished and text[words[-1].end() :].strip(" '’,"):
            return []
        starts = [word.start() for word in words[-_FRAGMENT_WORDS:]] + [len(text)] * is_finished
        for start in starts:
            before, key = text[:start], fold(text[start:])
            is_last = start == starts[-1]
            # "the" starts many titles, but is seldom typed as the start of one.
            if not is_last and key.split()[0] in self._pack.function_words:
                continue
            key += " " * (is_finished and not is_last)
            spellings = list(self._words.starting(key)) if key else []
            names = self._world.names.starting(key, _NAMES_SEEN)
            names = [m for m in names if is_last or fold(m.name).startswith(key)]
            if spellings or names:
                expected = self._expectation(before.strip())
                scored = [*self._of_words(before, spellings, expected)]
                scored += self._of_names(before, key, names, expected)
                if best := _best(scored, text):
                    return best
        return []

    def _of_words(
        self, before: str, spellings: list[Spelling], expected: Expectation
    ) -> Iterator[_Scored]:
        schema, seen = self._world.schema, set[object]()
        forms = _likely_forms(expected)
        for it in sorted(
            spellings, key=lambda it: (it.entry.doubt, forms.index(it.form), len(it.key))
        ):
            sense, word = it.entry.sense, (it.entry.word.lemma, it.entry.frame)
            # One word for each sense, and one sense for each word.
            meant = (sense.relation, sense.start_classes, sense.value, it.category)
            if it.category not in expected.categories or not seen.isdisjoint((word, meant)):
                continue
            if sense.relation and it.entry.frame is not Frame.CLASS_NOUN:
                sorts = schema.domain(sense.relation) | schema.range(sense.relation)
            else:
                sorts = schema.members_of_any(sense.start_classes) or schema.anything
            if expected.topic and not sorts & (expected.topic | expected.wanted):
                continue
            seen.update((word, meant))
            cost = expected.categories[it.category] + 2 * it.entry.doubt
            cost += 0.3 * (expected.wants_kind and it.category not in ("class", "noun"))
            cost += 0.3 * (expected.wants_verb and it.category != "verb")
            cost += 0.3 * expected.wants_name + 0.1 * (it.category != "class")
            term = sense.relation.last.property if sense.relation.steps else None
            term = term or next(iter(sense.start_classes), None)
            cost -= 0.01 * math.log1p(self._uses(term))
            shown = it.text if before.strip(" ¿¡") else it.text[:1].upper() + it.text[1:]
            yield cost, Completion(before + shown, shown, "word", term)

    def _of_names(
        self, before: str, key: str, names: list[Match], expected: Expectation
    ) -> Iterator[_Scored]:
        if "name" not in expected.categories or not (len(key) > 1 or expected.wants_name):
            return
        fitting = [
            match
            for match in names
            if len(match.name) <= _LONGEST_NAME
            and (not expected.wanted or self._sorts(match) & (expected.wanted | expected.topic))
        ]
        # A verb's object comes before its subject, and a neighbour before another of the same kind.
        first = self._world.schema.domain(expected.open[0]) if expected.open else expected.wanted
        fitting.sort(key=lambda match: bool(first) and not self._sorts(match) & first)
        fitting = [match for match in fitting if key or self._sorts(match) & first]
        # A name that is typed in full is not the end of a longer one.
        if any(fold(match.name) == key for match in fitting):
            fitting = [match for match in fitting if fold(match.name).startswith(key)]
        for match in _one_name_each(fitting, self._pack.language)[:_NAMES_SCORED]:
            name, is_own = match.name, _is_in(match, self._pack.language)
            cost = expected.categories["name"] + 0.4 - 0.02 * math.log1p(match.prominence)
            cost += 0.2 * (not fold(name).startswith(key)) + 0.6 * (not is_own)
            cost += 0.15 * bool(match.property)
            cost += _MISFIT * expected.wants_kind - 0.4 * expected.wants_name
            cost += 0.3 * bool(first and not self._sorts(match) & first)
            yield cost, Completion(before + name, name, "name", self._term(match))

    def _uses(self, term: str | None) -> int:
        """The triples of a property, or those about the members of a class."""
        profile = self._world.schema.profile
        if term in profile.classes:
            return sum(used.triples for used in profile.classes[term].properties.values())
        return profile.properties[term].triples if term in profile.properties else 0

    def _sorts(self, match: Match) -> Sorts:
        schema = self._world.schema
        return (
            schema.values_of(match.property) if match.property else schema.of_entity(match.classes)
        )

    def _term(self, match: Match) -> str | None:
        schema = self._world.schema
        return match.property or next(schema.terms(self._sorts(match) & ~schema.untyped), None)


def _is_in(match: Match, language: str) -> bool:
    return not match.languages or any(
        tag.startswith((language, "*", "mul")) for tag in match.languages
    )


def _one_name_each(matches: list[Match], language: str) -> list[Match]:
    """In the same order, each thing by its label in the language if that is among them."""
    best: dict[Term, Match] = {}
    for match in matches:
        rivals = (best.get(match.term, match), match)
        best[match.term] = min(
            rivals, key=lambda m: (m.kind is MatchKind.ALIAS, not _is_in(m, language))
        )
    return list(best.values())


def _best(scored: list[_Scored], typed: str) -> list[Completion]:
    ranked = sorted(scored, key=lambda pair: pair[0])
    different = {fold(it.text): it for cost, it in ranked[::-1] if cost < ranked[0][0] + _BEAM}
    kept = {*different.values()} - {different.get(fold(typed))}
    return list(dict.fromkeys(it for _, it in ranked if it in kept))


def _continuing(text: str, questions: Sequence[str]) -> list[str]:
    """Those that start with the text, then those that have all its words in another order."""
    key = fold(text)
    words = [f" {word}" for word in key.split()]
    keys = {question: _spaced_key(question) for question in questions}
    found = [q for q, its in keys.items() if its != f" {key}" and all(w in its for w in words)]
    return sorted(found, key=lambda question: not keys[question].startswith(f" {key}"))


@lru_cache(20_000)
def _spaced_key(question: str) -> str:
    return f" {fold(question)}"


def _likely_forms(expected: Expectation) -> list[Form]:
    """All forms, those first that the function words so far call for."""
    lists = "request" in expected.last and "be" not in expected.last
    first = [Form.PLURAL] if expected.wants_kind or lists else [Form.SINGULAR]
    if "do" in expected.seen:
        first.append(Form.INFINITIVE)
    if expected.seen & {"be", "have"}:
        first.append(Form.PARTICIPLE)
    first += [Form.PRESENT_PLURAL] if expected.seen & {"which", "how_many"} else [Form.PAST]
    first += [Form.POSITIVE] if expected.last & {"how", "most"} else [Form.SUPERLATIVE]
    return list(dict.fromkeys([*first, *Form]))
