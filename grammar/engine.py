"""The grammar of one graph."""

import threading
from collections.abc import Iterable
from functools import cached_property

from ..kg.embedder import Embedder
from ..kg.graph import Graph, Result
from ..kg.names import Names
from ..kg.pairs import Pair
from ..kg.profile import Profile
from .composition.composer import World
from .explanations import explanation, lexicalized_rules
from .induction.analysis import Analysis, analyse
from .induction.entries import induce
from .induction.kinds import find_kinds
from .lexicon.entry import Entry
from .parsing.detection import likely_languages
from .parsing.pack import pack
from .parsing.words import WordIndex
from .reader import Reader
from .schema.paths import Paths
from .schema.sorts import Schema
from .thread import after_reading, after_result, picked
from .understanding import Context, Outcome, Reading, Understanding

_UNDERSTOOD = (Outcome.READING, Outcome.AMBIGUOUS, Outcome.GREETING, Outcome.THANKS, Outcome.HELP)


class Grammar:
    """Safe to use from several threads. Each language is prepared when it is first needed."""

    def __init__(
        self,
        graph: Graph,
        profile: Profile,
        names: Names,
        entries: Iterable[Entry] = (),
        examples: Iterable[Pair] = (),
        embedder: Embedder | None = None,
    ) -> None:
        self._graph, self._names, self._embedder = graph, names, embedder
        self._schema = Schema(profile)
        self._paths = Paths(self._schema)
        self._written = list(entries)
        self._examples = list(examples)
        self._indexes: dict[str, WordIndex] = {}
        self._lock = threading.RLock()

    def understand(
        self, text: str, language: str | None = None, context: Context | None = None
    ) -> Understanding:
        return self._read(text, language, context or {})[0]

    def remember(self, context: Context | None, result: Result, reading: Reading | None) -> Context:
        """The context after a query has run, so that a follow-up can refer to its rows."""
        return after_result(context or {}, result, reading is not None)

    def add(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            self._written.extend(entries)
            self._indexes = {}

    def entries(self, language: str) -> list[Entry]:
        """The written entries of a language, then the induced ones."""
        return [entry for entry in self._words(language).entries if entry.language == language]

    def rules(self, entry: Entry) -> list[str]:
        return lexicalized_rules(entry)

    def explain(self, text: str, language: str | None = None) -> str:
        understanding, reader = self._read(text, language, {})
        return explanation(understanding, reader.parses if reader else [])

    def _read(
        self, text: str, language: str | None, context: Context
    ) -> tuple[Understanding, Reader | None]:
        if context.get("pending") and (choice := picked(self._world, context, text)):
            spoken = language or context["language"]
            after = after_reading(context, spoken, choice)
            return Understanding(spoken, Outcome.READING, choice.reading, context=after), None
        tried = []
        for code in [language] if language else likely_languages(text, context.get("language")):
            reader = Reader(self._graph, self._world, self._words(code), context)
            tried.append((reader.read(text), reader))
            if tried[-1][0].outcome in _UNDERSTOOD:
                return tried[-1]
        return tried[0]

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self._schema, self._paths)

    @cached_property
    def _world(self) -> World:
        return World(
            self._schema, self._paths, find_kinds(self._schema, self._analysis), self._names
        )

    def _words(self, language: str) -> WordIndex:
        if index := self._indexes.get(language):
            return index
        with self._lock:
            if language not in self._indexes:
                written = [entry for entry in self._written if entry.language == language]
                induced = induce(language, self._analysis, self._schema, self._paths)
                self._indexes[language] = WordIndex(pack(language), written + induced)
            return self._indexes[language]
