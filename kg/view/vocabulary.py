"""What is known of published vocabularies. The format is described in docs/view.md."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..errors import LexygenError
from ..rdf.terms import Literal
from ..support.languages import LANGUAGES
from ..support.resources import ROOT

# Before a word that may mean a term in a question, but does not name it.
LOOSE = "~"
_FOLDER = ROOT / "kg" / "view" / "vocabularies"


@dataclass(frozen=True)
class Vocabulary:
    prefix: str
    # Matches a term's IRI; its group is the key under which the file lists the term.
    pattern: re.Pattern[str]
    data: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.data["name"])

    def full(self, name: str) -> str:
        """With this vocabulary's prefix, unless it has another."""
        return name if ":" in name else f"{self.prefix}:{name}"

    def table(self, name: str) -> dict[str, Any]:
        return dict(self.data.get(name, {}))


@cache
def vocabularies() -> dict[str, Vocabulary]:
    found = {}
    for path in sorted(_FOLDER.glob("*.toml")):
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            found[path.stem] = Vocabulary(path.stem, re.compile(data["iri"]), data)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError, re.error, KeyError) as error:
            raise LexygenError(f"{path} does not describe a vocabulary: {error}.") from error
    return found


def short_name(iri: str) -> str | None:
    """Such as "crm:P14", in whichever of its namespaces the term is written."""
    for vocabulary in vocabularies().values():
        if match := vocabulary.pattern.fullmatch(iri):
            return f"{vocabulary.prefix}:{match[1]}"
    return None


@cache
def code_lists() -> re.Pattern[str]:
    """Matches the IRIs of the vocabularies that name things, and not only classes or properties."""
    lists = (v.pattern.pattern for v in vocabularies().values() if v.data.get("is_code_list"))
    return re.compile("|".join(lists))


def labels_in(entry: dict[str, Any]) -> list[Literal]:
    """The usual word of each language, then the others."""
    lists = [(tag, entry[tag].split(", ")) for tag in LANGUAGES if tag in entry]
    usual = [Literal(words[0], None, tag) for tag, words in lists]
    return usual + [Literal(word, None, tag) for tag, words in lists for word in words[1:]]


def words_for(iri: str) -> list[Literal]:
    prefix, _, key = (short_name(iri) or ":").partition(":")
    return labels_in(vocabularies()[prefix].data.get("words", {}).get(key, {})) if prefix else []


@cache
def translations() -> frozenset[tuple[str, str]]:
    """Every word of the files that is not English, with its language."""
    tables = (v.table(name) for v in vocabularies().values() for name in ("words", "paths"))
    words = (word for table in tables for entry in table.values() for word in labels_in(entry))
    return frozenset(
        (word.value.removeprefix(LOOSE), str(word.language))
        for word in words
        if word.language != "en"
    )


def has_role(iri: str, role: str) -> bool:
    prefix, _, key = (short_name(iri) or ":").partition(":")
    return bool(prefix) and key in vocabularies()[prefix].table("roles").get(role, "").split()


def own_words(key: str) -> list[Literal]:
    """The words for a term that a structural rule derives."""
    return labels_in(vocabularies()["view"].data["words"][key])


class KnownTerms:
    """The terms of one graph that belong to a published vocabulary."""

    def __init__(self, iris: Iterable[str]) -> None:
        self._iris: dict[str, list[str]] = defaultdict(list)
        for iri in sorted(set(iris)):
            self.add(iri)
        prefixes = {name.partition(":")[0] for name in self._iris}
        self.in_use = [v for v in vocabularies().values() if v.prefix in prefixes]

    def add(self, iri: str) -> None:
        if name := short_name(iri):
            self._iris[name].append(iri)

    def iris(self, *names: str) -> list[str]:
        return [iri for name in names for iri in self._iris.get(name, ())]

    def of(self, vocabulary: Vocabulary) -> list[str]:
        return self.iris(*(name for name in self._iris if name.startswith(f"{vocabulary.prefix}:")))

    def listed(self, role: str) -> Iterator[tuple[Vocabulary, str]]:
        for vocabulary in self.in_use:
            for item in vocabulary.table("roles").get(role, "").split():
                yield vocabulary, item

    def with_role(self, role: str) -> list[str]:
        """In the order of the files. A star stands for all of a vocabulary's terms."""
        return [
            iri
            for vocabulary, name in self.listed(role)
            for iri in (self.of(vocabulary) if name == "*" else self.iris(vocabulary.full(name)))
        ]
