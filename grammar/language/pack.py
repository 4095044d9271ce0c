"""A language pack's function words, spelling habits and sentence templates."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from ...kg.support.folding import fold
from ...kg.support.languages import LANGUAGES as LANGUAGES
from ...kg.support.languages import PACKS
from .templates import build_trie, read_templates


def listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


class Pack:
    def __init__(self, language: str) -> None:
        shared = _read("templates.toml")
        own = _read(f"{language}/grammar.toml")
        self.language = language
        spelling = own["spelling"]
        self.day_first: bool = spelling["day_first"]
        self.decimal_mark: str = spelling["decimal_mark"]
        self.capitalises_nouns: bool = spelling["capitalises_nouns"]
        self.compound_links: list[str] = spelling["compound_links"]
        self.name_endings: list[str] = spelling["name_endings"]
        self.feminine_endings = tuple(spelling["feminine_endings"])
        self.light_verbs = listed(own["verbs"]["light"])
        self.verb_endings = tuple(own["verbs"]["endings"])
        self.writing_verbs = {fold(word) for word in listed(own["verbs"]["writing"])}
        # The preposition that answers "where?".
        self.locative: str = next(iter(own["words"]["prep"]))
        self.naming: dict[str, Any] = own["naming"]
        self.skip_costs: dict[str, float] = shared["skip"] | own.get("skip", {})
        self.templates = [
            *read_templates(shared["templates"]),
            *read_templates(_read("figure_templates.toml")["templates"]),
            *read_templates(_read("observation_templates.toml")["templates"]),
            *read_templates(own.get("templates", {})),
        ]
        self.drops_subjects = any(t.action == "dropped_subject" for t in self.templates)
        self.trie = build_trie(self.templates)
        self.function_words: dict[str, list[tuple[str, str]]] = defaultdict(list)
        # One word of each class, to show a template as a sentence.
        self.sample_words: dict[str, str] = {}
        for category, words in own["words"].items():
            for value, spellings in ({"": words} if isinstance(words, str) else words).items():
                self.sample_words.setdefault(category, listed(spellings)[0])
                for word in listed(spellings):
                    self.function_words[fold(word)].append((category, value))
        self.function_words = dict(self.function_words)
        self._values = {
            (key, category): value
            for key, senses in self.function_words.items()
            for category, value in reversed(senses)
        }

    def value(self, key: str, category: str) -> str | None:
        return self._values.get((key, category))

    def preposition(self, word: str) -> str:
        """The plain preposition in a fused one, such as "in" for "nella"."""
        return self.value(fold(word), "prep") or fold(word)

    def plain(self, keys: Iterable[str]) -> str:
        """A phrase without its articles, so that "luogo della nascita" is "luogo di nascita"."""
        values = self._values
        return " ".join(
            [values.get((k, "prep")) or k for k in keys if (k, "article") not in values]
        )


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((PACKS / name).read_text(encoding="utf-8"))


@cache
def pack(language: str) -> Pack:
    return Pack(language)
