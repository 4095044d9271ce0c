"""A pack's wording.toml, and the noun phrases that its patterns build."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ...kg.support.languages import PACKS

NOMINATIVE = "nominative"
_NOUN = "\ue000"
_ENDING = "~"
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
# Text from the graph hides the characters that patterns and spelling rules would act on.
_SPECIAL = " []|~,?'()"
_HIDDEN = "".join(chr(ord(_NOUN) + 1 + i) for i in range(len(_SPECIAL)))
_HIDE = str.maketrans(_SPECIAL, _HIDDEN, _NOUN + _HIDDEN)
_SHOW = str.maketrans(_HIDDEN, _SPECIAL)
_LOOSE_PUNCTUATION = re.compile(r"[ ,]*([,?)])")


def verbatim(text: str) -> str:
    return " ".join(text.split()).translate(_HIDE)


@dataclass(frozen=True, slots=True)
class Noun:
    singular: str
    plural: str
    gender: str
    # A name or a foreign word takes no case endings.
    declines: bool = True
    # For a noun with no singular.
    is_plural: bool = False


@dataclass(frozen=True, slots=True)
class Nominal:
    """A noun phrase whose case, and so whose endings, are still open."""

    noun: Noun
    plural: bool = False
    determiner: str = "bare"
    # The noun with its adjectives, and then all that follows them.
    core: str = _NOUN
    tail: str = ""
    # What precedes the determiner, as in "more than one".
    before: str = ""
    # The further members of "A, B and C".
    others: tuple[Nominal, ...] = ()
    conjunction: str = "and"

    def __post_init__(self) -> None:
        if self.noun.is_plural:
            object.__setattr__(self, "plural", True)

    @property
    def several(self) -> bool:
        return self.plural or (bool(self.others) and self.conjunction == "and")

    def having(self, determiner: str, plural: bool | None = None) -> Nominal:
        return replace(
            self, determiner=determiner, plural=self.plural if plural is None else plural
        )

    def followed_by(self, text: str) -> Nominal:
        if not text:
            return self
        if self.others:
            return replace(self, others=(*self.others[:-1], self.others[-1].followed_by(text)))
        return replace(self, tail=f"{self.tail} {text}")


def coordinated(members: Sequence[Nominal], conjunction: str) -> Nominal:
    first, *rest = members
    if not rest:
        return first
    return replace(first, others=(*first.others, *rest), conjunction=conjunction)


class Phrasebook:
    def __init__(self, language: str) -> None:
        self.language = language
        self.data: dict[str, Any] = tomllib.loads(
            (PACKS / language / "wording.toml").read_text(encoding="utf-8")
        )
        self._determiners = _with_aliases(self.data["determiners"])
        self._rules = {
            name: [(self._compiled(pattern), result) for pattern, result in rules]
            for name, rules in _with_aliases(self.data["rules"]).items()
        }
        self._cells: dict[str, list[int]] = self.data["agreement"]
        self.default_gender = next(iter(self._cells))

    def fill(self, key: str, /, **slots: str | Nominal) -> str:
        """The pattern at a key such as "question.which", with `{slot:case}` filled in."""
        section, _, name = key.partition(".")
        return self.format(self.data[section][name], **slots)

    def format(self, pattern: str, /, **slots: str | Nominal) -> str:
        return pattern.format_map(
            {k: v if isinstance(v, str) else _Slot(self, v) for k, v in slots.items()}
        )

    def qualified(self, head: Nominal, key: str, /, **slots: str | Nominal) -> Nominal:
        """The phrase with an adjective, or whatever else stands next to its noun."""
        return replace(head, core=self.fill(key, head=head.core, **slots))

    def noun(self, name: str) -> Nominal:
        singular, plural, gender = self.data["nouns"][name]
        return Nominal(Noun(singular, plural, gender))

    def fixed(self, text: str, plural: bool = False) -> Nominal:
        return Nominal(Noun(text, text, self.default_gender, declines=False), plural, "none")

    def listed(self, texts: Sequence[str], conjunction: str) -> str:
        if len(texts) == 1:
            return texts[0]
        return self.fill(f"phrase.{conjunction}", first=", ".join(texts[:-1]), last=texts[-1])

    def say(self, phrase: Nominal, case: str = NOMINATIVE) -> str:
        word, _, ending = self.cell(phrase, self.form(phrase.determiner, case)).partition("/")
        core = phrase.core.replace(_NOUN, self._declined(phrase, case))
        text = self.agreeing(f"{phrase.before} {word} {core} {phrase.tail}", phrase)
        text = text.replace(_ENDING, ending)
        members = [text.strip(), *(self.say(other, case) for other in phrase.others)]
        return self.listed(members, phrase.conjunction)

    def form(self, name: str, case: str) -> str:
        """A determiner's or pronoun's forms in one case."""
        forms: str | dict[str, str] = self._determiners.get(name, "")
        return forms if isinstance(forms, str) else forms.get(case, forms[NOMINATIVE])

    def agreeing(self, text: str, phrase: Nominal) -> str:
        return _CHOICE.sub(lambda choice: self.cell(phrase, choice[1]), text)

    def as_subject(self, text: str, subject: Nominal) -> str:
        return self.agreeing(text, replace(subject, plural=subject.several))

    def cell(self, phrase: Nominal, forms: str) -> str:
        cells = forms.split("|")
        if len(cells) <= 2:
            return cells[-1 if phrase.plural else 0]
        by_number = self._cells.get(phrase.noun.gender, self._cells[self.default_gender])
        return cells[by_number[phrase.plural]]

    def rewritten(self, rules: str, text: str) -> str:
        """The text after the first of the rules that matches."""
        for pattern, result in self._rules.get(rules, ()):
            if pattern.search(text):
                return pattern.sub(result, text, count=1)
        return text

    def classified(self, rules: str, text: str) -> str:
        """What the first rule that matches says of the text."""
        return next((kind for test, kind in self._rules.get(rules, ()) if test.search(text)), "")

    def finished(self, text: str) -> str:
        text = _LOOSE_PUNCTUATION.sub(r"\1", " ".join(text.split())).replace("( ", "(")
        for pattern, result in self._rules["spelling"]:
            text = pattern.sub(result, text)
        return text.translate(_SHOW)

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        for name, words in self.data["lists"].items():
            pattern = pattern.replace(name.upper(), words)
        return re.compile(pattern)

    def _declined(self, phrase: Nominal, case: str) -> str:
        noun = phrase.noun
        text = noun.plural if phrase.plural else noun.singular
        if not noun.declines:
            return text
        text = self.rewritten("adjective_in_noun", text)
        return self.rewritten(f"{case}_{'plural' if phrase.plural else noun.gender}", text)


def _with_aliases(table: dict[str, Any]) -> dict[str, Any]:
    return {
        name: table[value[1:]] if isinstance(value, str) and value.startswith("=") else value
        for name, value in table.items()
    }


@dataclass(frozen=True, slots=True)
class _Slot:
    book: Phrasebook
    phrase: Nominal

    def __format__(self, case: str) -> str:
        return self.book.say(self.phrase, case or NOMINATIVE)


@cache
def phrasebook(language: str) -> Phrasebook:
    return Phrasebook(language)
