"""The forms of a lexical entry's word, by the rules in a language pack's inflection.toml."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any

from ...kg.errors import LexygenError
from ...kg.support.languages import PACKS
from .entry import Form, Frame, Word
from .paradigm import Paradigm, Parts, Rules

_PARTS_OF_SPEECH = {
    Frame.CLASS_NOUN: "noun",
    Frame.NOUN_PP: "noun",
    Frame.TRANSITIVE: "verb",
    Frame.INTRANSITIVE_PP: "verb",
    Frame.ADJECTIVE: "adjective",
    Frame.GRADABLE: "adjective",
}
_FINITE = (Form.PRESENT, Form.PRESENT_PLURAL, Form.PAST)
# The lemma itself stays first among these, whatever else a lexicon spells out.
_CITATION = (Form.SINGULAR, Form.INFINITIVE, Form.POSITIVE)
_SEAM = "|"
_CACHED_WORDS = 50_000


class Inflector:
    """The first text of each form is the correct one; the rest are what a question may hold."""

    def __init__(self, pack: Mapping[str, Any]) -> None:
        self._pack = pack
        self._rules = {name: Rules(text) for name, text in pack["rules"].items()}
        self._paradigms = {
            name: Paradigm(pack[name], self._rules) for name in ("noun", "verb", "adjective")
        }
        self.links = frozenset(pack["links"].split())
        self._separable = re.compile(pack["verb"].get("separable", "(?!)"), re.VERBOSE)
        self._either_way = re.compile(pack["verb"].get("sometimes_separable", "(?!)"), re.VERBOSE)
        self._cached_forms = lru_cache(_CACHED_WORDS)(self._forms)
        self.names = frozenset(pack["names"].split())
        # By article, the gender that it shows, if any.
        self.articles: Mapping[str, str] = pack["articles"]
        self.contractions: Mapping[str, str] = pack["contractions"]
        self.genitive: str = pack["genitive"]
        self.agent: str = pack["agent"]
        self.auxiliaries = frozenset(pack["verb"]["auxiliaries"].split())
        self.more = frozenset(pack["adjective"]["more"].split())
        self.less = frozenset(pack["adjective"]["less"].split())
        self.before_degree = frozenset(pack["adjective"]["before_degree"].split())
        self.than = frozenset(pack["adjective"]["than"].split())

    def forms(self, word: Word, frame: Frame) -> dict[Form, tuple[str, ...]]:
        """Shared between callers, so not to be changed. A name or preposition is its SINGULAR."""
        return self._cached_forms(word, frame)

    def gender(self, word: Word) -> str | None:
        if word.gender or not (words := word.lemma.split()):
            return word.gender
        return self._paradigms["noun"].gender(words[self._head(words, "noun")])

    def lemmas(self, form: str, frame: Frame) -> tuple[str, ...]:
        """What an inflected form may be a form of, best first; the form itself is among them."""
        words, part_of_speech = form.split(), _PARTS_OF_SPEECH.get(frame)
        if not words or not part_of_speech:
            return (form,)
        head = self._head(words, part_of_speech)
        lemmas = self._paradigms[part_of_speech].lemmas(words[head])
        return tuple(dict.fromkeys(_with(words, head, lemma) for lemma in lemmas))

    def with_copula(self, predicate: str) -> str:
        """The verb lemma for a participle or an adjective: "be born", "geboren sein"."""
        table = self._pack["verb"]
        words = [table["copulas"][0], predicate]
        return " ".join(words if table["head"] == "first" else reversed(words))

    def without_marker(self, words: list[str]) -> list[str]:
        """A verb without the "to" or "sich" before it."""
        is_marked = len(words) > 1 and words[0].lower() in self._pack["verb"]["ignored"]
        return words[1:] if is_marked else words

    def looks_like_verb(self, text: str) -> bool:
        return bool(re.search(self._pack["verb"]["looks"], text))

    def hides_gender(self, phrase: str) -> bool:
        """Whether a noun's article is chosen for its sound, as in "el área"."""
        return bool(re.match(self._pack.get("euphonic_article", "(?!)"), phrase.lower()))

    def affixes(self, word: str) -> set[str]:
        """The kinds of derivation that the word's spelling suggests: "opposite" or "doer"."""
        patterns = self._pack["affixes"].items()
        return {kind for kind, pattern in patterns if re.search(pattern, word.lower())}

    def is_participle(self, word: str) -> bool:
        return bool(re.search(self._pack["verb"]["participle_looks"], word))

    def _forms(self, word: Word, frame: Frame) -> dict[Form, tuple[str, ...]]:
        spelled: Parts = {}
        for form, text in word.forms:
            spelled.setdefault(form, []).append(text)
        regular = self._regular(word, frame, spelled)
        merged = {
            name: [*spelled.get(name, ()), *regular.get(name, ())] for name in regular | spelled
        }
        for name in _CITATION:
            merged.get(name, [])[:0] = regular.get(name, [])[:1]
        return {Form(name): tuple(dict.fromkeys(texts)) for name, texts in merged.items() if texts}

    def _regular(self, word: Word, frame: Frame, spelled: Parts) -> Parts:
        words, part_of_speech = word.lemma.split(), _PARTS_OF_SPEECH.get(frame)
        if not words or not part_of_speech:
            return {Form.SINGULAR: [word.lemma]}
        # A spelled-out form lends its stem to the others only if it is the head alone.
        given = {
            name: [text for text in texts if " " not in text and len(words) == 1]
            for name, texts in spelled.items()
        }
        if part_of_speech == "noun":
            return self._noun(words, self.gender(word), given)
        if part_of_speech == "verb":
            return self._verb(words, given)
        forms = self._at_head(words, self._head(words, "adjective"), "adjective", given)
        return forms if frame is Frame.GRADABLE else {Form.POSITIVE: forms[Form.POSITIVE]}

    def _head(self, words: list[str], part_of_speech: str) -> int:
        return 0 if self._pack[part_of_speech]["head"] == "first" else self._core(words) - 1

    def _core(self, words: list[str]) -> int:
        """How many words stand before a complement, such as the "of birth" of "place of birth"."""
        rest = takewhile(lambda word: word.lower().split("'")[0] not in self.links, words[1:])
        return 1 + len(list(rest))

    def _at_head(self, words: list[str], head: int, part_of_speech: str, given: Parts) -> Parts:
        forms = self._paradigms[part_of_speech].forms(words[head], given=given)
        return {name: [_with(words, head, text) for text in texts] for name, texts in forms.items()}

    def _noun(self, words: list[str], gender: str | None, given: Parts) -> Parts:
        head = self._head(words, "noun")
        forms = self._paradigms["noun"].forms(words[head], gender, given)
        if len(words) == 1:
            return forms
        return {
            name: [
                _with(phrase, head, text)
                for phrase in self._agreeing(words, name, gender)
                for text in texts
            ]
            for name, texts in forms.items()
        }

    def _agreeing(self, words: list[str], form: str, gender: str | None) -> list[list[str]]:
        """The noun phrase with each ending that its adjectives may take."""
        if not (rule := self._pack["noun"].get("modifiers", {}).get(form)):
            return [words]
        core = self._core(words)
        options = [self._rules[rule].rewrite(word, gender) or (word,) for word in words[:core]]
        phrases = [
            [texts[index % len(texts)] for texts in options] + words[core:]
            for index in range(max(map(len, options)))
        ]
        return [*phrases, words]

    def _verb(self, words: list[str], given: Parts) -> Parts:
        table = self._pack["verb"]
        words = self.without_marker(words)
        head = 0 if table["head"] == "first" else len(words) - 1
        verb = (self._rules["infinitive"].rewrite(words[head]) or [words[head]])[0]
        others = words[:head] + words[head + 1 :]
        if others and verb.lower() in table["copulas"]:
            return self._predicate(others, min(head, len(others) - 1))
        if head == 0 and others:
            return self._at_head([verb.replace(_SEAM, ""), *others], 0, "verb", {})
        if others:
            return self._separated(" ".join(others) + " ", verb.replace(_SEAM, ""))
        return self._single_verb(verb, given)

    def _predicate(self, words: list[str], head: int) -> Parts:
        forms = self._at_head(words, head, "adjective", {})
        return {Form.PARTICIPLE: forms[Form.POSITIVE]}

    def _single_verb(self, verb: str, given: Parts) -> Parts:
        if _SEAM in verb:
            particle, _, base = verb.rpartition(_SEAM)
            return self._separated(particle.replace(_SEAM, ""), base)
        whole = self._paradigms["verb"].forms(verb, given=given)
        if self._paradigms["verb"].is_listed(verb):
            return whole
        if match := self._separable.match(verb):
            return self._separated(match[0], verb[match.end() :])
        if match := self._either_way.match(verb):
            apart = self._separated(match[0], verb[match.end() :])
            return {name: texts + apart[name] for name, texts in whole.items()}
        return whole

    def _separated(self, particle: str, base: str) -> Parts:
        """A particle follows a finite verb in a main clause, and precedes it elsewhere."""
        forms = self._paradigms["verb"].forms(base)
        joined = {name: [particle + text for text in texts] for name, texts in forms.items()}
        for name in _FINITE:
            joined[name][:0] = [f"{text} {particle.strip()}" for text in forms[name]]
        if infix := self._pack["verb"].get("infinitive_infix"):
            gap = " " if particle.endswith(" ") else ""
            joined[Form.INFINITIVE].append(particle + infix + gap + base)
        return joined


def _with(words: list[str], index: int, word: str) -> str:
    return " ".join([*words[:index], word, *words[index + 1 :]])


@cache
def languages() -> tuple[str, ...]:
    """The codes of the packs that can inflect."""
    return tuple(sorted(file.parent.name for file in PACKS.glob("*/inflection.toml")))


@cache
def inflector(language: str) -> Inflector:
    if language not in languages():
        raise LexygenError(f"There is no language {language!r}. Use {', '.join(languages())}.")
    return Inflector(tomllib.loads((PACKS / language / "inflection.toml").read_text("utf-8")))
