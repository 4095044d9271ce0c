"""Words learned from question-query pairs.

Where a question has one unexplained word, it may mean a term of the query that no other word
accounts for. An entry is kept only if, with it, the grammar gives the pair's own answer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...kg.pairs.loading import Pair
from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.terms import Iri
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..composition.composer import Composer
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..dialogue.reader import Lexicon, Reader
from ..language.detection import likely_languages
from ..language.entry import Entry, Frame, Sense, Word
from ..language.inflection import inflector
from ..meaning.nodes import IsA
from ..meaning.paths import Path, Step
from ..meaning.questions import Meaning
from ..meaning.trees import find
from ..parsing.chart import Item, Leaf
from ..parsing.scanner import Scan, Scanner, WordLeaf
from ..schema.sorts import is_builtin
from .answers import Answer, answer_of, iris_in
from .trials import Span, unknown_spans, with_entries

_DOUBT = 0.05
_CLEAR_LEAD = 0.15
_STEM = 3
_MAX_RUN = 3
_MAX_QUESTION = 200
# A query may also hold a term that no word stands for, such as the link in "cities in France".
_MAX_TERMS = 2
_PAIRS_READ = 6
_PAIRS_TRIED = 3
_INFLECTED = (Frame.NOUN_PP, Frame.TRANSITIVE, Frame.GRADABLE)
_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)


@dataclass(frozen=True)
class _Clue:
    """A pair with its one unexplained word, and the terms that the word may stand for."""

    pair: Pair
    word: str
    # The question without the word.
    rest: str
    beside_noun: bool
    after_article: bool
    preposition: str
    terms: tuple[str, ...]


class Evidence:
    """Each word is learned by itself, so what a turn finds never depends on the turns before it."""

    def __init__(self, graph: Graph, world: World, pairs: Sequence[Pair]) -> None:
        self._graph, self._world, self._pairs = graph, world, pairs
        self._clue = lru_cache(5_000)(self._find_clue)
        self._learned = lru_cache(5_000)(self._learn)

    def with_learned(self, words: WordIndex, scan: Scan) -> WordIndex | None:
        """The words and what the pairs teach about a sentence's unknown ones, if anything."""
        unknown = [
            scan.sentence.words(start, end)
            for start, end in unknown_spans(scan, slips=True)
            if end - start <= _MAX_RUN
        ]
        # With more unknown words than this, a message is not worth the search.
        if len(set(unknown)) > _MAX_RUN:
            return None
        learned = dict.fromkeys(e for word in unknown for e in self._learned(words, word))
        return with_entries(words, learned) if learned else None

    def all_entries(self, words: WordIndex) -> list[Entry]:
        clues = (self._clue(words, pair) for pair in self._pairs)
        unknown = dict.fromkeys(clue.word for clue in clues if clue)
        return list(dict.fromkeys(e for word in unknown for e in self._learned(words, word)))

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[Pair, str]]]:
        """The shortest questions first, since they are likeliest to have just one unknown word."""
        found = defaultdict(list)
        for pair in sorted(self._pairs, key=lambda pair: len(pair.question)):
            for word in dict.fromkeys(fold(pair.question).split()):
                found[word[:_STEM]].append((pair, word))
        return dict(found)

    def _learn(self, words: WordIndex, word: str) -> list[Entry]:
        language = words.pack.language
        lemmas = _lemmas(word, language)
        clues = (self._clue(words, pair) for pair in self._holding(word, language))
        # One pair for each set of terms, since a word may have several senses.
        by_terms: dict[tuple[str, ...], _Clue] = {}
        for clue in clues:
            if clue and _lemmas(clue.word, language) & lemmas:
                by_terms.setdefault(clue.terms, clue)
        taught: list[Entry] = []
        for clue in list(by_terms.values())[:_PAIRS_TRIED]:
            answer = answer_of(self._graph, clue.pair.sparql, trusted=False)
            if answer and not (
                taught and self._answering(words, taught, clue.pair.question, answer)
            ):
                taught += self._taught_by(words, clue, answer)
        return taught

    def _holding(self, word: str, language: str) -> list[Pair]:
        first = _lemmas(word.split()[0], language)
        found: dict[Pair, None] = {}
        for stem in sorted({lemma[:_STEM] for lemma in first}):
            for pair, other in self._by_stem.get(stem, ()):
                if len(found) == _PAIRS_READ:
                    break
                if _lemmas(other, language) & first and _is_in(pair, language):
                    found[pair] = None
        return list(found)

    def _find_clue(self, words: WordIndex, pair: Pair) -> _Clue | None:
        question, pack = pair.question, words.pack
        if len(question) > _MAX_QUESTION or not _is_in(pair, pack.language):
            return None
        composer = Composer(self._world, words)
        scan = Scanner(composer, question).scan()
        match unknown_spans(scan, slips=True):
            case [(start, end)] if end - start <= _MAX_RUN:
                tokens = scan.sentence.tokens
            case _:
                return None
        terms = self._unexplained_terms(scan, (start, end), pair.sparql)
        word = scan.sentence.words(start, end)
        if not 0 < len(terms) <= _MAX_TERMS or any(map(str.isdigit, word)):
            return None
        rest = question[: tokens[start].start] + question[tokens[end - 1].end :]
        prepositions = (pack.value(t.key, "prep") for t in [*tokens[end : end + 1], tokens[0]])
        beside_noun = any(
            leaf.category in ("class", "noun") and (leaf.end == start or leaf.start == end)
            for leaf in scan.leaves
        )
        after_article = any(k.category == "article" and k.end == start for k in scan.leaves)
        preposition = next(filter(None, prepositions), "")
        return _Clue(pair, word, rest, beside_noun, after_article, preposition, terms)

    def _unexplained_terms(self, scan: Scan, span: Span, sparql: str) -> tuple[str, ...]:
        schema, explained = self._world.schema, set(LABELS)
        for leaf in scan.leaves:
            if leaf.end <= span[0] or leaf.start >= span[1]:
                explained.update(_terms_of(leaf))
                if leaf.category == "name":
                    explained.update(schema.terms(leaf.value.sorts))
        explained.update(p for kind in schema.profile.classes.values() for p in kind.naming)
        iris = iris_in(sparql, schema.profile.prefixes)
        return tuple(iri for iri in iris if iri not in explained and not is_builtin(iri))

    def _taught_by(self, words: WordIndex, clue: _Clue, answer: Answer) -> list[Entry]:
        """The best entry that gives the answer, unless one with another sense does so too."""
        working = [
            (found.cost, term, entry)
            for term in clue.terms
            for entry in self._hypotheses(clue, term, words)
            if (found := self._answering(words, [entry], clue.pair.question, answer))
        ]
        if not working:
            return []
        least, term, best = min(working, key=lambda tried: tried[0])
        if any(e.sense != best.sense and cost < least + _CLEAR_LEAD for cost, _, e in working):
            return []
        # "Lovely" in "lovely cities in France" changes nothing, whichever term it is given.
        if without := self._answering(words, [], clue.rest, answer):
            modifies = clue.beside_noun and best.frame not in _VERBS
            if modifies or term not in _terms_in(without.value.meaning):
                return []
        return [best]

    def _hypotheses(self, clue: _Clue, term: str, words: WordIndex) -> Iterator[Entry]:
        schema, language = self._world.schema, words.pack.language

        def entry(frame: Frame, sense: Sense, *prepositions: str) -> Entry:
            word = _word(clue.word, frame, words, prepositions)
            return Entry(language, frame, word, sense, doubt=_DOUBT)

        if term not in schema.profile.properties:
            if schema.members(term):
                yield entry(Frame.CLASS_NOUN, Sense(start_classes=(term,)))
            else:
                yield entry(Frame.NAME, Sense(value=Iri(term)))
            return
        forward, backward = Path.along(term), Path.along(term, True)
        if schema.range(forward) & schema.ordered:
            yield entry(Frame.GRADABLE, Sense(forward))
            yield entry(Frame.GRADABLE, Sense(forward, covariant=False))
        for relation in (forward, backward)[: 1 + bool(schema.range(forward) & schema.nodes)]:
            if clue.after_article or not inflector(language).is_participle(clue.word):
                yield entry(Frame.NOUN_PP, Sense(relation))
            if not clue.after_article:
                yield entry(Frame.TRANSITIVE, Sense(relation))
            if clue.preposition and not clue.after_article:
                yield entry(Frame.INTRANSITIVE_PP, Sense(relation), clue.preposition)

    def _answering(
        self, words: WordIndex, entries: list[Entry], question: str, answer: Answer
    ) -> Item | None:
        """The question's parse with the entries, if it uses them and has the answer."""
        reader = Reader(self._graph, self._world, Lexicon(with_entries(words, entries)), {})
        reader.read(question)
        if not reader.ratings:
            return None
        position = reader.ratings[0].position
        reading, best = reader.choices(position)[0].reading, reader.options[position].candidate.item
        used = {u.entry for leaf in best.leaves if isinstance(leaf, WordLeaf) for u in leaf.usages}
        if entries and used.isdisjoint(entries):
            return None
        own = answer_of(self._graph, reading.sparql, trusted=True)
        return best if own and own.agrees_with(answer, self._world.names) else None


def _terms_of(leaf: Leaf) -> Iterator[str]:
    if leaf.category == "name":
        yield from (iri.value for iri in find(leaf.value.things, Iri))
    for usage in leaf.usages if isinstance(leaf, WordLeaf) else ():
        yield from (step.property for step in usage.relation.steps)
        yield from usage.entry.sense.start_classes


def _terms_in(meaning: Meaning) -> set[str]:
    return {
        *(step.property for step in find(meaning, Step)),
        *(iri for kind in find(meaning, IsA) for iri in kind.classes),
        *(iri.value for iri in find(meaning, Iri)),
    }


def _is_in(pair: Pair, language: str) -> bool:
    return language == (pair.language or likely_languages(pair.question)[0])


@lru_cache(20_000)
def _lemmas(word: str, language: str) -> frozenset[str]:
    lemmas = inflector(language).lemmas
    return frozenset(fold(lemma) for frame in _INFLECTED for lemma in lemmas(word.lower(), frame))


def _word(typed: str, frame: Frame, words: WordIndex, prepositions: tuple[str, ...]) -> Word:
    """The likeliest lemma that has the typed form."""
    own = inflector(words.pack.language)
    is_noun = frame in (Frame.CLASS_NOUN, Frame.NOUN_PP)
    keeps_case = frame is Frame.NAME or (is_noun and words.pack.capitalises_nouns)
    text = typed if keeps_case else typed.lower()
    for lemma in own.lemmas(text, frame):
        forms = own.forms(Word(lemma), frame)
        if any(fold(form) == fold(text) for texts in forms.values() for form in texts):
            return Word(lemma, prepositions=prepositions)
    return Word(text, prepositions=prepositions)
