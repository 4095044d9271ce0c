"""The forms of a single word, from the rewrite rules and tables of a language pack."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any

Parts = dict[str, list[str]]
_CACHED_WORDS = 10_000
_SHORTEST_COMPOUND_START = 3


class Rules:
    """Lines of `[genders:] ending > replacement ...`, of which the first that matches applies.

    The ending is a regular expression. In a replacement, {0} is the ending, {1} its first group
    and 0 nothing. A line without replacements says that there is no such form.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        # Many names end in the same word, and many forms start from the same stem.
        self.rewrite = lru_cache(_CACHED_WORDS)(self._rewrite)

    @cached_property
    def _lines(self) -> list[tuple[str, re.Pattern[str], list[str]]]:
        lines = []
        for line in filter(None, map(str.strip, self._text.splitlines())):
            condition, _, replacements = line.rpartition(">")
            genders, _, ending = condition.rpartition(": ")
            texts = ["" if text == "0" else text for text in replacements.split()]
            lines.append((genders, re.compile(f"(?:{ending.strip()})$"), texts))
        return lines

    def _rewrite(self, word: str, gender: str | None = None) -> tuple[str, ...]:
        for genders, ending, texts in self._lines:
            if (not genders or (gender and gender in genders)) and (match := ending.search(word)):
                start, groups = word[: match.start()], (match[0], *match.groups(""))
                return tuple([start + text.format(*groups) for text in texts])
        return ()

    def classify(self, word: str) -> str | None:
        """The replacement itself, for rules that sort words into kinds."""
        return next((texts[0] for _, ending, texts in self._lines if ending.search(word)), None)


class Paradigm:
    """One part of speech. A recipe names a principal part, then the rules to apply to it."""

    def __init__(self, table: Mapping[str, Any], rules: Mapping[str, Rules]) -> None:
        self._table = table
        self._rules = rules
        self._parts = {name: recipe.split() for name, recipe in table.get("parts", {}).items()}
        self._forms = {
            name: [recipe.split() for recipe in recipes] for name, recipes in table["forms"].items()
        }
        self._prefixes = table.get("prefixes", "").split()
        self._irregular: dict[str, Parts] = {}
        for row in re.split(r"[,\n]", table.get("irregular", "")):
            if cells := row.split():
                named = zip(table["columns"], cells[1:], strict=False)
                self._irregular[cells[0]] = {
                    name: cell.split("/") for name, cell in named if cell != "-"
                }

    def forms(self, lemma: str, gender: str | None = None, given: Parts | None = None) -> Parts:
        """By the name of each form. `given` parts come before the pack's own."""
        lower = lemma.lower()
        irregular = self._irregular_parts(lower)
        parts = {"lemma": [lower]}
        for name, recipe in self._parts.items():
            parts[name] = irregular.get(name) or self._follow(recipe, parts, gender)
            if given and name in given:
                parts[name] = [text.lower() for text in given[name]] + parts[name]
        forms = {
            name: [text for recipe in recipes for text in self._follow(recipe, parts, gender)]
            for name, recipes in self._forms.items()
        }
        if lower == lemma:
            return forms
        return {name: [_recase(text, lemma) for text in texts] for name, texts in forms.items()}

    def gender(self, lemma: str) -> str | None:
        if listed := self._irregular_parts(lemma.lower()).get("gender"):
            return listed[0]
        return self._rules["gender"].classify(lemma.lower()) if "gender" in self._rules else None

    def lemmas(self, form: str) -> list[str]:
        lower = form.lower()
        listed = [
            start + lemma
            for start, rest in self._divisions(lower)
            for lemma in self._lemmas_by_form.get(rest, ())
        ]
        if lower in self._irregular:
            listed.insert(0, lower)
        guessed = self._rules[self._table["lemmas"]].rewrite(lower)
        return [_recase(lemma, form) for lemma in (*listed, *guessed, lower) if lemma]

    def is_listed(self, lemma: str) -> bool:
        return lemma.lower() in self._irregular

    @cached_property
    def _lemmas_by_form(self) -> dict[str, list[str]]:
        lemmas: dict[str, list[str]] = {}
        for lemma in self._irregular:
            forms = self.forms(lemma, self.gender(lemma))
            for text in {text for texts in forms.values() for text in texts}:
                lemmas.setdefault(text, []).append(lemma)
        return lemmas

    def _follow(self, recipe: list[str], parts: Parts, gender: str | None) -> list[str]:
        texts = parts[recipe[0]]
        for name in recipe[1:]:
            texts = [new for text in texts for new in self._rules[name].rewrite(text, gender)]
        return texts

    def _divisions(self, word: str) -> Iterator[tuple[str, str]]:
        """The word as a start and a rest that the table may list, longest rest first."""
        yield "", word
        if self._table.get("compounds"):
            for seam in range(_SHORTEST_COMPOUND_START, len(word) - 2):
                yield word[:seam], word[seam:]
        for prefix in self._prefixes:
            if word.startswith(prefix):
                yield prefix, word[len(prefix) :]

    def _irregular_parts(self, lemma: str) -> Parts:
        for start, rest in self._divisions(lemma):
            if rest in self._irregular:
                return self._prefixed(start, self._irregular[rest])
        return {}

    def _prefixed(self, start: str, parts: Parts) -> Parts:
        if not start:
            return parts
        dropped = self._table.get("dropped_after_prefix", {})
        return {
            name: texts
            if name == "gender"
            else [start + text.removeprefix(dropped.get(name, "")) for text in texts]
            for name, texts in parts.items()
        }


def _recase(text: str, model: str) -> str:
    lower = model.lower()
    shared = min(len(text), len(lower))
    while not lower.startswith(text[:shared]):
        shared -= 1
    if shared:
        return model[:shared] + text[shared:]
    return text.capitalize() if model[:1].isupper() else text
