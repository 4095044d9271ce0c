"""Looking names up in the index."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ..errors import LexygenError
from ..profile.partitions import Profile
from ..rdf.local_names import readable_name
from ..rdf.terms import Iri, Literal
from ..stores.graph import Graph
from ..support.folding import fold
from ..view.view import View
from .forms import NAMING, choose_label, code_key, spelling_buckets, word_overlap
from .links import fetch_links
from .matches import Links, Match, MatchKind

# `fold` leaves no such sign, so an acronym never equals a word.
ACRONYM_MARK = "§"
EXACT_LIMIT = 50

_CACHED = 20_000
# More labels than this are read in one query, past the cache.
_FEW = 20
_CANDIDATES = 150
_RESPELLINGS = 8
_PHRASE_WORD_LIMIT = 12
# A mistyped part of a name is weaker evidence than a mistyped whole.
_PART_DISCOUNT = 0.9
_SEARCHED = "names.id IN (SELECT rowid FROM search(?) ORDER BY rowid LIMIT ?)"
_MATCHES = """
SELECT key, kind, text, names.prominence, iri, class_set, property, datatype, language
FROM names LEFT JOIN nodes ON nodes.id = node WHERE
"""


class NameIndex:
    """Safe to use from several threads."""

    def __init__(self, path: Path, graph: Graph, profile: Profile) -> None:
        self._path = path
        self._profile = profile
        self._lock = threading.Lock()
        self._database = sqlite3.connect(
            f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        self._classes = lru_cache(4096)(self._read_classes)
        self._entities = lru_cache(_CACHED)(self._read_entity)
        self._labels = lru_cache(_CACHED)(self._read_labels)
        view = View.of(profile)
        self._links = lru_cache(4096)(lambda iri: fetch_links(graph, view, iri))

    def exact(self, phrases: Sequence[str]) -> dict[str, list[Match]]:
        keys = {phrase: fold(phrase) for phrase in phrases}
        known = self._known([*keys.values(), *map(code_key, keys.values())])
        keys = {phrase: key if key in known else code_key(key) for phrase, key in keys.items()}
        return {phrase: self._whole(key) for phrase, key in keys.items() if key in known}

    def _known(self, keys: list[str]) -> set[str]:
        query = (
            "SELECT each.value FROM json_each(?) AS each"
            " WHERE EXISTS (SELECT 1 FROM names WHERE names.key = +each.value)"
        )
        return {key for (key,) in self._rows(query, json.dumps(keys))}

    def _whole(self, key: str) -> list[Match]:
        found = self._matches("key = ? ORDER BY names.id LIMIT ?", key, EXACT_LIMIT)
        if len(found) == EXACT_LIMIT:
            # A value stands for all who bear it, so it must not drown among them.
            found += self._matches("key = ? AND node IS NULL ORDER BY names.id LIMIT 10", key)
        return list(dict.fromkeys(match for _, match in found))

    def partial(self, phrase: str, limit: int = 30) -> list[Match]:
        key = fold(phrase)
        words = key.split()
        if not words:
            return []
        found = [
            replace(match, kind=MatchKind.PART, similarity=word_overlap(key, name))
            for name, match in self._search([[word] for word in words], 3 * limit)
        ]
        if len(words) == 1 or all(len(word) == 1 for word in words):
            spelled = self._search([[ACRONYM_MARK + fold("".join(words))]], limit)
            found += [replace(match, kind=MatchKind.ACRONYM) for _, match in spelled]
        found.sort(key=lambda m: (-m.prominence, m.kind is MatchKind.ACRONYM, -m.similarity))
        return one_each(found)[:limit]

    def similar(self, phrase: str, limit: int = 10) -> list[Match]:
        key = fold(phrase)
        words = key.split()
        if not 0 < len(words) <= _PHRASE_WORD_LIMIT:
            return []
        choices = [[word, *self._respellings(word)] for word in words]
        candidates = self._search(choices, _CANDIDATES)
        # A whole name must not be lost behind the prominent names that merely contain it.
        for whole in self._known(_whole_variants(key, choices)):
            candidates += self._matches("key = ? ORDER BY names.id LIMIT ?", whole, limit)
        scored = [
            (_likeness(key, name, choices), match)
            for name, match in candidates
            if not set(words) <= set(name.split())
        ]
        scored.sort(key=lambda pair: (-pair[0], -pair[1].prominence))
        return one_each(
            replace(match, kind=MatchKind.TYPO, similarity=score)
            for score, match in scored[: 3 * limit]
        )[:limit]

    def starting(self, key: str, limit: int) -> list[Match]:
        if not (words := fold(key).split()):
            named = "kind = ? ORDER BY names.id LIMIT ?"
            return [match for _, match in self._matches(named, MatchKind.LABEL.value, limit)]
        wanted = " AND ".join(f'"{word}"' for word in words) + "*" * (not key.endswith(" "))
        return [match for _, match in self._matches(_SEARCHED, wanted, limit)]

    def _respellings(self, word: str) -> list[str]:
        if len(word) < 4 or not word.isalpha():
            return []
        edits = 1 if len(word) < 8 else 2
        lengths = range(len(word) - edits, len(word) + edits + 1)
        buckets = [bucket for length in lengths for bucket in spelling_buckets(word, length)]
        query = "SELECT words FROM spellings WHERE bucket IN (SELECT value FROM json_each(?))"
        known = [w for (words,) in self._rows(query, json.dumps(buckets)) for w in words.split()]
        near = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=30)
        return list(dict.fromkeys(found for found, _, _ in near if found != word))[:_RESPELLINGS]

    def entity(self, iri: str) -> Match:
        return self._entities(iri)

    def _read_entity(self, iri: str) -> Match:
        rows = self._rows("SELECT class_set, prominence FROM nodes WHERE iri = ?", iri)
        classes, prominence = (self._classes(rows[0][0]), rows[0][1]) if rows else (frozenset(), 0)
        name = self.labels([iri], "en")[iri]
        return Match(Iri(iri), name, MatchKind.LABEL, classes, prominence=prominence)

    def links(self, iri: str) -> Links:
        return self._links(iri)

    def labels(self, iris: Iterable[str], language: str) -> dict[str, str]:
        return {
            iri: choose_label(labels, language) or readable_name(iri)
            for iri, labels in self.stored_labels(iris).items()
        }

    def stored_labels(self, iris: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each IRI its labels by language tag, if any."""
        wanted = list(iris)
        if len(wanted) > _FEW:
            return self._read_labels(*wanted)
        return {iri: dict(self._labels(iri)[iri]) for iri in wanted}

    def _read_labels(self, *iris: str) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {iri: {} for iri in iris}
        query = "SELECT iri, labels FROM nodes WHERE iri IN (SELECT value FROM json_each(?))"
        for iri, labels in self._rows(query, json.dumps(list(found))):
            found[iri] = json.loads(labels)
        for iri, labels in found.items():
            # The view may have better words for a property than the graph has.
            is_unnamed = labels.keys() <= {NAMING} or iri in self._profile.properties
            if is_unnamed and iri in self._profile.descriptions:
                described = self._profile.descriptions[iri].labels
                labels.update({label.language or "": label.value for label in described[::-1]})
        return found

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _search(self, choices: list[list[str]], limit: int) -> list[tuple[str, Match]]:
        """The most prominent names that hold one word of each list."""
        wanted = " AND ".join("(" + " OR ".join(f'"{w}"' for w in one) + ")" for one in choices)
        return self._matches(_SEARCHED, wanted, limit)

    def _matches(self, condition: str, *arguments: object) -> list[tuple[str, Match]]:
        return [(row[0], self._match(row)) for row in self._rows(_MATCHES + condition, *arguments)]

    def _match(self, row: Sequence[Any]) -> Match:
        _, kind, text, prominence, iri, class_set, property_, datatype, language = row
        if iri is None:
            value = Literal(text, datatype, language)
            return Match(value, text.strip(), MatchKind.VALUE, frozenset(), property_, prominence)
        classes, languages = self._classes(class_set), frozenset((language or "").split())
        return Match(Iri(iri), text, MatchKind(kind), classes, None, prominence, 1.0, languages)

    def _read_classes(self, class_set: int) -> frozenset[str]:
        [(classes,)] = self._rows("SELECT classes FROM class_sets WHERE id = ?", class_set)
        return frozenset(json.loads(classes))

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, arguments).fetchall()
        except sqlite3.DatabaseError as error:
            raise LexygenError(
                f"The index of names failed ({error}). Delete {self._path} and start again."
            ) from error


def one_each(matches: Iterable[Match]) -> list[Match]:
    """The first match of each entity and value."""
    first: dict[object, Match] = {}
    for match in matches:
        first.setdefault((match.term, match.property), match)
    return list(first.values())


def _whole_variants(key: str, choices: list[list[str]]) -> list[str]:
    """The phrase with one word respelled, or with a space dropped or added."""
    words = key.split()
    respelled = [
        " ".join([*words[:at], other, *words[at + 1 :]])
        for at, choice in enumerate(choices)
        for other in choice[1:]
    ]
    joined = [key[:at] + key[at + 1 :] for at, letter in enumerate(key) if letter == " "]
    split = [f"{key[:at]} {key[at:]}" for at in range(2, min(len(key) - 1, 60))]
    return respelled + joined + split


def _likeness(key: str, name: str, choices: list[list[str]]) -> float:
    words = name.split()
    matched = [next((word for word in choice if word in words), "") for choice in choices]
    return max(_ratio(key, name), _PART_DISCOUNT * _ratio(key, " ".join(matched)))


def _ratio(first: str, second: str) -> float:
    # Two swapped letters are one slip, which the plain ratio counts twice.
    return max(fuzz.ratio(first, second) / 100, OSA.normalized_similarity(first, second))
