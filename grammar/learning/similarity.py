"""The last resort for an unknown noun: the schema term that the embedder finds clearly nearest."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import mul

from cachetools import LRUCache

from ...kg.embedder import Embedder, StillLoadingError
from ...kg.errors import LexygenError
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..composition.phrases import Phrase
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..dialogue.reader import Reader
from ..induction.analysis import Analysis
from ..language.concepts import concept_index
from ..language.entry import Entry, Frame, Sense, Word
from ..language.inflection import inflector
from ..meaning.paths import SELF, Step
from ..parsing.scanner import Scan, WordLeaf
from ..parsing.sentence import Parse
from ..understanding import Context, Guess, Outcome, Understanding
from .trials import Span, unknown_spans, with_entries

# Below this, neighbours such as "herbicide" and "pesticide" pass: benchmarks/similar_words.py.
_NEAR = 0.93
_MARGIN = 0.10

_MAX_UNKNOWN = 2
_MAX_RUN = 3
_MAX_TERMS = 150
_MAX_RIVALS = 4
# No more senses than a word of the lexicon can have.
_MAX_PROBED = 40
_SECONDS_TO_RETRY = 600.0
_BEFORE_NOUNS = {
    *("article", "which", "how_many", "number_of", "each", "their", "possessive"),
    *("greatest", "greater", "most", "superlative", "function"),
}

_log = logging.getLogger("lexygen")


@dataclass(frozen=True, slots=True)
class _Term:
    """A class or property under one of its own names."""

    entry: Entry
    # If not, it only counts as a rival.
    may_win: bool

    @property
    def name(self) -> str:
        return self.entry.word.lemma

    @property
    def iri(self) -> str:
        sense = self.entry.sense
        return sense.relation.last.property if sense.relation else sense.start_classes[0]

    def entry_for(self, words: str, language: str) -> Entry:
        return Entry(language, self.entry.frame, Word(words), self.entry.sense)


class Similarity:
    def __init__(self, graph: Graph, world: World, analysis: Analysis, embedder: Embedder) -> None:
        self._graph, self._world, self._embedder = graph, world, embedder
        self._terms = [_Term(entry, self._may_win(entry)) for entry in _own_nouns(analysis)]
        self._vectors: LRUCache[str, list[float]] = LRUCache(10_000)
        self._lock = threading.Lock()
        self._retry_at = 0.0

    def reread(
        self, text: str, context: Context, failed: Parse
    ) -> tuple[Understanding, Reader] | None:
        """The message with each unknown word taken as a term, if one choice stands out."""
        scan, words = failed.scan, failed.composer.words
        spans = unknown_spans(scan)
        if not 0 < len(spans) <= _MAX_UNKNOWN or not all(_is_noun(failed, s) for s in spans):
            return None
        typed = [scan.sentence.words(*span) for span in spans]
        terms = self._fitting(scan)

        def read(senses: Sequence[Sequence[_Term]]) -> tuple[Understanding, Reader]:
            entries = (
                term.entry_for(word, words.pack.language)
                for word, own in zip(typed, senses, strict=True)
                for term in own
            )
            reader = Reader(self._graph, self._world, with_entries(words, entries), context)
            return reader.read(text), reader

        # The model takes seconds to load, so first see that some term could complete the question.
        hopeful = [term for term in terms if term.may_win]
        if not hopeful or (
            len(hopeful) <= _MAX_PROBED and not _is_read(read([hopeful] * len(typed))[0])
        ):
            return None
        choices = [
            (choice, read([[term] for _, term in choice]))
            for choice in sorted(product(*self._nearest(typed, terms)), key=_score, reverse=True)
        ]
        fitting = [(choice, tried) for choice, tried in choices if _is_read(tried[0])]
        if not fitting or (fitting[1:] and _score(fitting[0][0]) - _score(fitting[1][0]) < _MARGIN):
            return None
        choice, (understanding, reader) = fitting[0]
        taken = list(zip(typed, choice, strict=True))
        if not understanding.reading or not all(
            _is_safe(word, cosine, term, words) and _stands_alone(word, term, understanding)
            for word, (cosine, term) in taken
        ):
            return None
        guesses = tuple(Guess("similar", word, term.name) for word, (_, term) in taken)
        reading = replace(understanding.reading, guesses=guesses + understanding.reading.guesses)
        return replace(understanding, reading=reading), reader

    def _may_win(self, entry: Entry) -> bool:
        """The vocabulary lists the synonyms of its concepts, so what else is near one of them is
        mostly narrower: "puppy" is as near to "dog" as "hound" is. Numbers have few such kinds."""
        index, schema = concept_index(entry.language), self._world.schema
        if entry.sense.relation and schema.range(entry.sense.relation) & schema.numbers:
            return True
        return not all(index.evoked(word) for word in entry.word.lemma.split())

    def _fitting(self, scan: Scan) -> list[_Term]:
        """The classes, and the properties of what the sentence speaks of, its names' first."""
        schema, spoken_of, links = self._world.schema, 0, set[Step]()
        for leaf in scan.leaves:
            if isinstance(leaf.value, Phrase):
                spoken_of |= leaf.value.sorts
                links |= leaf.value.links or set()
            for usage in leaf.usages if isinstance(leaf, WordLeaf) else ():
                if usage.relation and SELF not in usage.relation.options:
                    spoken_of |= schema.domain(usage.relation) | schema.range(usage.relation)

        def fits(sense: Sense) -> bool:
            if not sense.relation or not spoken_of:
                return True
            return bool((schema.domain(sense.relation) | schema.range(sense.relation)) & spoken_of)

        terms = [term for term in self._terms if fits(term.entry.sense)]
        terms.sort(key=lambda term: links.isdisjoint(term.entry.sense.relation.first_steps))
        return terms[:_MAX_TERMS]

    def _nearest(self, typed: list[str], terms: list[_Term]) -> list[list[tuple[float, _Term]]]:
        """For each word, the terms that could win or spoil the margin."""
        vectors = self._embedded([*map(str.lower, typed), *(term.name for term in terms)])
        found = []
        for word in typed:
            best: dict[Sense, tuple[float, _Term]] = {}
            for term in terms if vectors else ():
                cosine = sum(map(mul, vectors[word.lower()], vectors[term.name]))
                if cosine > best.get(term.entry.sense, (_NEAR - _MARGIN,))[0]:
                    best[term.entry.sense] = cosine, term
            found.append(sorted(best.values(), key=lambda near: -near[0])[:_MAX_RIVALS])
        return found

    def _embedded(self, texts: list[str]) -> dict[str, list[float]]:
        """Empty if the model cannot be had."""
        with self._lock:
            found = {text: self._vectors[text] for text in texts if text in self._vectors}
            if missing := [text for text in dict.fromkeys(texts) if text not in found]:
                if time.monotonic() < self._retry_at:
                    return {}
                try:
                    found |= zip(missing, self._embedder.embed(missing), strict=True)
                except StillLoadingError:
                    return {}
                except LexygenError as error:
                    _log.warning("Unknown words are not matched by similarity. %s", error)
                    self._retry_at = time.monotonic() + _SECONDS_TO_RETRY
                    return {}
                self._vectors.update(found)
            return found


def _own_nouns(analysis: Analysis) -> Iterator[Entry]:
    """Each term's whole names, without the parts of them that induction accepts as well."""
    by_sense: dict[Sense, dict[str, Entry]] = defaultdict(dict)
    for entry in sorted(analysis.own, key=lambda entry: entry.doubt):
        if entry.frame in (Frame.CLASS_NOUN, Frame.NOUN_PP) and entry.doubt < 0.2:
            by_sense[entry.sense].setdefault(entry.word.lemma, entry)
    for entries in by_sense.values():
        yield from entries.values()


def _is_noun(parse: Parse, span: Span) -> bool:
    """Whether the words may be a common noun that the general vocabulary lacks."""
    scan, pack = parse.scan, parse.composer.words.pack
    (start, end), tokens = span, scan.sentence.tokens
    index = concept_index(pack.language)
    if end - start > _MAX_RUN or any(a < end and start < b for a, b in scan.sentence.quoted):
        return False
    if any(
        not t.text.isalpha() or t.text.isupper() or index.evoked(t.text) for t in tokens[start:end]
    ):
        return False
    if not pack.capitalises_nouns and any(token.capitalised for token in tokens[1:]):
        return not any(token.capitalised for token in tokens[max(start, 1) : end])
    # Letter case does not tell a name from a noun here, but the words around it do.
    return any(
        (leaf.end == start and leaf.category in _BEFORE_NOUNS)
        or (leaf.start == end and leaf.category == "of")
        for leaf in scan.leaves
    )


def _is_read(understanding: Understanding) -> bool:
    return understanding.outcome in (Outcome.READING, Outcome.AMBIGUOUS)


def _score(choice: Sequence[tuple[float, _Term]]) -> float:
    return sum(cosine for cosine, _ in choice)


def _is_safe(word: str, cosine: float, term: _Term, words: WordIndex) -> bool:
    """The embedder is blind to affixes: "overweight" and "insolubility" are near their stems."""
    if not term.may_win or cosine < _NEAR:
        return False
    own = inflector(term.entry.language).affixes(term.name)
    if inflector(words.pack.language).affixes(word) - own:
        return False
    stems = {fold(entry.word.lemma) for entry in words.entries if entry.sense == term.entry.sense}
    key = fold(word)
    return not any(3 < len(stem) < len(key) - 2 and stem in key for stem in stems)


def _stands_alone(word: str, term: _Term, understanding: Understanding) -> bool:
    """Beside another word for the same term it is a modifier, which must not be dropped."""
    return {m.words for m in understanding.mentions if m.term.value == term.iri} == {word}
