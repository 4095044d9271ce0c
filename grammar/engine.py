"""The grammar of one graph."""

import threading
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, partial
from random import Random

from ..kg.embedder import Embedder
from ..kg.names.matches import Names
from ..kg.pairs.loading import Pair
from ..kg.profile.partitions import Profile
from ..kg.stores.graph import Graph, Result
from .composition.word_index import WordIndex
from .composition.world import World
from .dialogue.context import after_result
from .dialogue.picks import picked
from .dialogue.reader import Lexicon, Reader, Unwanted
from .induction.analysis import analyse
from .induction.entries import induce
from .induction.ideas import Analysis
from .induction.kinds import find_kinds
from .language.detection import likely_languages
from .language.entry import Entry, Word
from .language.inclusive import without_inclusive_forms
from .language.pack import pack
from .learning.from_pairs import Evidence
from .lexicon.formulas import formulas_in, with_formulas
from .lexicon.rules import rules_of
from .lexicon.translation import translations
from .meaning.questions import Meaning
from .parsing.open_senses import OpenVocabulary
from .parsing.open_values import OpenValues
from .parsing.vectors import Vectors
from .ranking.explanations import explanation
from .ranking.judging import sparql_of
from .schema.neighbours import Neighbours
from .schema.paths import Paths
from .schema.sorts import Schema
from .typeahead.completer import Completer, Completion
from .understanding import Context, Mention, Outcome, Reading, Understanding
from .wording.facts import Facts
from .wording.sampling import Drawer
from .wording.speaker import Speaker
from .wording.suggestions import Suggestions
from .wording.synthesis import answerable, has_answer, worded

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
        self._graph, self._names, self._vectors = graph, names, Vectors(embedder)
        self._written = list(entries)
        self._profile = profile
        self._schema = Schema(with_formulas(profile, (entry.sense for entry in self._written)))
        self._paths = Paths(self._schema)
        self._examples = list(examples)
        self._indexes: dict[str, WordIndex] = {}
        self._vocabularies: dict[str, OpenVocabulary] = {}
        self._completers: dict[str, Completer] = {}
        self._speakers: dict[str, Speaker] = {}
        self._lock = threading.RLock()

    def understand(
        self, text: str, language: str | None = None, context: Context | None = None
    ) -> Understanding:
        return self.read(text, language, context or {})[0]

    def alternatives(
        self,
        text: str,
        language: str | None = None,
        context: Context | None = None,
        words: str = "",
        shown: str | None = None,
    ) -> Understanding:
        """The readings after the best, as the choices of an unsure outcome, if there are any.

        With `words`, only those in which these words of the message mean something else.
        With `shown`, the readings other than the one with that query.
        """
        return self.read(text, language, context or {}, instead_of=Unwanted(words, shown))[0]

    def senses(self, words: str, language: str, count: int = 8) -> list[Entry]:
        """Entries for the classes and properties that the words may mean, likeliest first."""
        scored = self._vocabulary(language).senses([words])[words][:count]
        return [
            Entry(language, term.entry.frame, Word(words), term.entry.sense) for _, term in scored
        ]

    def mentions(self, text: str, language: str) -> tuple[Mention, ...]:
        """What the words may stand for, whichever reading wins."""
        reader = self.read(text, language, {}, guess=False)[1]
        return reader.mentions() if reader else ()

    def remember(self, context: Context | None, result: Result, reading: Reading | None) -> Context:
        """The context after a query has run, so that a follow-up can refer to its rows."""
        return after_result(context or {}, result, reading is not None)

    def add(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            self._written.extend(entries)
            self._indexes = {}
            self._vocabularies = {}
            self._speakers = {}
            self._completers = {}
            vars(self).pop("_suggestions", None)
            vars(self).pop("_evidence", None)

    def can_add(self, entries: Iterable[Entry]) -> bool:
        """A new calculation is a new property of the schema, which takes a new grammar."""
        formulas = formulas_in(entry.sense for entry in entries)
        return all(formula in self._schema.profile.properties for formula in formulas)

    def trying(self, language: str, entries: Sequence[Entry]) -> "Grammar":
        """A copy that reads as this one would after `add`. This one stays as it is."""
        if not self.can_add(entries):
            return Grammar(self._graph, self._profile, self._names, [*self._written, *entries])
        words = WordIndex(pack(language), [*entries, *self._words(language).entries])
        _ = self._world
        trial = copy(self)
        trial._indexes, trial._speakers, trial._vocabularies = {language: words}, {}, {}
        return trial

    def query(self, meaning: Meaning) -> str:
        return sparql_of(self._world, meaning)

    def entries(self, language: str) -> list[Entry]:
        """The written entries of a language, then the induced ones."""
        return [entry for entry in self._words(language).entries if entry.language == language]

    def learned_entries(self, language: str) -> list[Entry]:
        """All that the examples teach. This reads every pair; a turn reads only those it needs."""
        return self._evidence.all_entries(self._words(language))

    def rules(self, entry: Entry) -> list[str]:
        return rules_of(entry)

    def explain(self, text: str, language: str | None = None) -> str:
        understanding, reader = self.read(text, language, {})
        assert reader, "with no context, there is nothing to pick"
        lines = [explanation(understanding, reader.parses, reader.options, reader.ratings)]
        if reading := understanding.reading:
            question = self.paraphrase(reading.meaning, understanding.language)
            lines += ["", f"Understood as: {question}"]
            lines += [f"Guess ({g.kind}): {g.words} → {g.taken_as}" for g in reading.guesses]
        return "\n".join(lines)

    def paraphrase(self, meaning: Meaning, language: str) -> str:
        """The meaning as a question that stands by itself."""
        return self._speaker(language).question(meaning)

    def term_name(self, iri: str, language: str) -> str:
        """The noun for a class or a property."""
        return self._speaker(language).term_name(iri)

    def suggestions(self, language: str, count: int = 4, near: Sequence[Mention] = ()) -> list[str]:
        """Questions that are known to work, first those about what `near` mentions."""
        self._speaker(language)
        return self._suggestions.offer(language, count, near)

    def completions(
        self, text: str, language: str, known: Sequence[str], count: int
    ) -> list[Completion]:
        """What may continue a text that is being typed. `known` are questions that work."""
        if not (completer := self._completers.get(language)):
            works = partial(self._works, language=language)
            completer = Completer(self._world, self._words(language), works)
            self._completers[language] = completer
        return completer.complete(text, known, count)

    def _works(self, question: str, language: str) -> bool:
        reading = self.read(question, language, {}, guess=False)[0].reading
        if reading is None or reading.guesses:
            return False
        return reading.describes or has_answer(self._graph, reading.meaning, reading.sparql, 0.1)

    def synthetic_pairs(self, count: int, languages: Sequence[str], seed: int = 0) -> list[Pair]:
        """Up to `count` questions drawn from the graph, with queries that return something."""
        drawer = Drawer(self._world, self._facts, Random(seed))
        found = list(answerable(self._graph, self._schema, drawer, count))
        return worded(found, count, languages, self.paraphrase)

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self._graph, self._world)

    @cached_property
    def _suggestions(self) -> Suggestions:
        def understand(text: str, language: str) -> Understanding:
            return self.read(text, language, {}, guess=False)[0]

        return Suggestions(self._graph, self._world, self._facts, self.paraphrase, understand)

    def _speaker(self, language: str) -> Speaker:
        if speaker := self._speakers.get(language):
            return speaker
        with self._lock:
            speaker = Speaker(self._world, language, self._words(language).entries)
            return self._speakers.setdefault(language, speaker)

    def read(
        self,
        text: str,
        language: str | None,
        context: Context,
        *,
        guess: bool = True,
        instead_of: Unwanted | None = None,
    ) -> tuple[Understanding, Reader | None]:
        """Also the reader, which holds every rival reading. Without `guess`, no word is open."""
        if instead_of is None and (pick := picked(self._world, context, text)):
            reading, after = pick
            spoken = language or after["language"]
            return Understanding(spoken, Outcome.READING, reading, context=after), None
        tried = []
        for code in [language] if language else likely_languages(text, context.get("language")):
            reader = Reader(self._graph, self._world, self._lexicon(code, guess), context)
            plain = without_inclusive_forms(text, pack(code))
            tried.append((reader.read(plain, instead_of), reader))
            if tried[-1][0].outcome in _UNDERSTOOD:
                return tried[-1]
        return next((one for one in tried if one[0].outcome is Outcome.UNSURE), tried[0])

    def _lexicon(self, language: str, guess: bool) -> Lexicon:
        words = self._words(language)
        return Lexicon(
            words,
            self._vocabulary(language) if guess else None,
            partial(self._evidence.with_learned, words) if self._examples else None,
            partial(self.paraphrase, language=language) if guess else None,
        )

    def _vocabulary(self, language: str) -> OpenVocabulary:
        with self._lock:
            if language not in self._vocabularies:
                self._vocabularies[language] = OpenVocabulary(
                    self._world, self._words(language), self._analysis, self._vectors, self._values
                )
            return self._vocabularies[language]

    @cached_property
    def _values(self) -> OpenValues:
        return OpenValues(self._graph, self._world, self._vectors)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._graph, self._world, self._examples)

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self._schema, self._paths)

    @cached_property
    def _world(self) -> World:
        kinds = find_kinds(self._schema, self._analysis)
        neighbours = Neighbours(self._graph, self._schema)
        return World(self._schema, self._paths, kinds, self._names, neighbours)

    def _words(self, language: str) -> WordIndex:
        if index := self._indexes.get(language):
            return index
        with self._lock:
            if language not in self._indexes:
                written = [entry for entry in self._written if entry.language == language]
                induced = induce(language, self._analysis, self._schema, self._paths)
                induced += translations(self._written, language)
                self._indexes[language] = WordIndex(pack(language), written + induced)
            return self._indexes[language]
