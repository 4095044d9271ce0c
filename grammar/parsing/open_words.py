"""Leaves for words that the lexicon lacks, or whose senses do not fit the sentence.

Such a word enters the chart with the terms that it may mean, and as a word to pass over. The
types that its place demands then leave a few of these, and the ranker weighs them.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ...kg.support.folding import fold
from ..composition.composer import Composer
from ..composition.phrases import Lexeme, Phrase, Usage
from ..costs import feature
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.dictionary import is_real_word
from ..language.entry import Entry, Frame
from ..language.inflection import inflector
from ..meaning.nodes import IsA, Things
from ..meaning.paths import Step, inverse
from ..understanding import Guess
from .chart import Leaf
from .name_checks import Span
from .name_leaves import NameLeaves
from .open_senses import OpenVocabulary, Scored
from .scanner import Scan, WordLeaf

# The category of a word with content that a reading passes over.
LEFT_OUT = "left_out"
_MAX_UNKNOWN = 4
_MAX_PHRASE = 3
# A word this long that ends in a real one is a compound, and hardly a name.
_LONG_WORD = 10
# So many senses get a leaf each, which makes them rivals. The next share one, where types decide.
_RIVALS = 3
_SENSES = 12
_FARTHEST = 1.75
_FARTHEST_OF_KNOWN = 1.25
_CONTENT: tuple[str, ...] = (
    "class",
    "noun",
    "verb",
    "participle",
    "adjective",
    "positive",
    "light",
)
# Function words that are ordinary nouns as well.
_CONTENT += ("year_word", "number_word", "times", "people", "results", "word", "month")
_BEFORE_NOUNS = ("article", "which", "how_many", "number_of", "each", "their", "function")


@dataclass(frozen=True, slots=True, eq=False)
class OpenLeaf(WordLeaf):
    """Its usages hold the terms' own entries, and not entries for the words that were typed."""


class OpenWords:
    def __init__(
        self, composer: Composer, scan: Scan, vocabulary: OpenVocabulary, picked: Mapping[str, str]
    ) -> None:
        """`picked` has the term that the user chose for some words earlier in the chat."""
        self._composer, self._scan, self._sentence = composer, scan, scan.sentence
        self._vocabulary, self._picked, self._pack = vocabulary, picked, composer.words.pack
        self._done: set[Span] = set()
        self._translated: set[int] = set()

    def add_unknown(self) -> None:
        self._add_translated_names()
        if self._is_open():
            unknown = self._scan.unknown
            self._add_values()
            self._add_senses(unknown, _FARTHEST, 0.0)
            self._scan.skips += self._left_out(unknown, feature("open.unknown_left_out"))
        self._add_picked()

    def add_ill_fitting(self) -> bool:
        """Lets each known word mean something else here, and tells whether there is any."""
        if not self._is_open():
            return False
        known = [at for at in range(len(self._sentence.tokens)) if self._is_known_content(at)]
        self._add_senses(known, _FARTHEST_OF_KNOWN, feature("open.known_word"))
        self._scan.skips += self._left_out(known, feature("open.known_left_out"))
        return bool(known)

    def _is_open(self) -> bool:
        """Not with many unknown words, nor with a name that the graph lacks."""
        unknown = self._scan.unknown
        untranslated = (at for at in unknown if at not in self._translated)
        return len(unknown) <= _MAX_UNKNOWN and not any(map(self._is_name, untranslated))

    def _add_translated_names(self) -> None:
        unknown = self._scan.unknown
        finder = NameLeaves(self._composer.world, self._pack, self._sentence)
        starts = (start for at in unknown for start in (at - 1, at))
        pairs = [(start, start + 2) for start in dict.fromkeys(starts)]
        spans = [(at, at + 1) for at in unknown] + pairs
        for start, end in spans if len(unknown) <= _MAX_UNKNOWN else ():
            if start >= 0 and end <= len(self._sentence.tokens):
                leaves = finder.translated((start, end))
                self._scan.leaves += leaves
                self._translated.update(range(start, end) if leaves else ())

    def _add_values(self) -> None:
        """A real word may be a value in another language or form, even in quotes."""
        language, tokens = self._pack.language, self._sentence.tokens
        words = [at for at in self._scan.unknown if is_real_word(tokens[at].text, language)]
        spans = [(at, at + 1) for at in words] + [(at, at + 2) for at in words if at + 1 in words]
        named = {(leaf.start, leaf.end) for leaf in self._scan.leaves if leaf.category == "name"}
        spans += [
            span
            for span in sorted(self._sentence.quoted - named)
            if all(is_real_word(token.text, language) for token in tokens[slice(*span)])
            and not any(map(self._is_individual, range(*span)))
        ]
        typed = {span: self._typed(*span) for span in spans}
        near = self._vocabulary.values.near(list(typed.values()), language) if spans else {}
        for span, words_typed in typed.items():
            for cost, label, phrase in near[words_typed]:
                guess = Guess("name", words_typed, label)
                self._scan.leaves.append(Leaf(*span, "name", phrase, cost, guess))

    def _is_individual(self, position: int) -> bool:
        evoked = concept_index(self._pack.language).evoked(self._sentence.tokens[position].text)
        return any(one.concept.startswith(INDIVIDUALS) for one in evoked)

    def _add_picked(self) -> None:
        length = len(self._sentence.tokens)
        spans = ((a, b) for a in range(length) for b in range(a + 1, length + 1)[:_MAX_PHRASE])
        if self._picked:
            self._add_spans([s for s in spans if self._sentence.key(*s) in self._picked], 0.0, 0.0)

    def _is_known_content(self, position: int) -> bool:
        over = [k for k in self._scan.leaves if k.start <= position < k.end]
        token = self._sentence.tokens[position]
        if self._sentence.functional[position] or position in self._scan.unknown:
            return False
        if any(k.category == "name" and not k.guess and token.capitalised for k in over):
            return False
        doubtful_name = token.text.islower() and any(k.category == "name" and k.guess for k in over)
        return (doubtful_name or any(k.category in _CONTENT for k in over)) and not self._is_quoted(
            position
        )

    def _is_quoted(self, position: int) -> bool:
        return any(start <= position < end for start, end in self._sentence.quoted)

    def _is_name(self, position: int) -> bool:
        """A name or a number that the graph lacks is no term, and the question is about it."""
        token, language = self._sentence.tokens[position], self._pack.language
        evoked = concept_index(language).evoked(token.text)
        if self._is_quoted(position) or not any(map(str.isalpha, token.text)):
            return True
        if evoked:
            return self._is_individual(position)
        if not token.capitalised or not position or self._vocabulary.is_in_a_name(token.text):
            return False
        as_noun = any(k.end == position and k.category in _BEFORE_NOUNS for k in self._scan.leaves)
        if self._pack.capitalises_nouns:
            heads = (token.text[cut:] for cut in range(4, len(token.text) - 4))
            words = (token.text, *heads) if len(token.text) >= _LONG_WORD else (token.text,)
            return not (as_noun or any(is_real_word(word, language) for word in words))
        return not (as_noun and token.text.isupper())

    def _left_out(self, positions: Iterable[int], cost: float) -> Iterator[Leaf]:
        for at in positions:
            yield Leaf(
                at, at + 1, LEFT_OUT, None, cost, Guess(LEFT_OUT, self._typed(at, at + 1), "")
            )

    def _typed(self, start: int, end: int) -> str:
        return self._sentence.words(start, end)

    def _add_senses(self, positions: list[int], farthest: float, extra: float) -> None:
        spans = sorted({span for at in positions for span in self._phrases_around(at)} - self._done)
        self._add_spans(spans, farthest, extra)

    def _add_spans(self, spans: list[Span], farthest: float, extra: float) -> None:
        if not spans:
            return
        self._done.update(spans)
        senses = self._vocabulary.senses([self._typed(*span) for span in spans], *self._subjects())
        for span in spans:
            scored, picked = senses[self._typed(*span)], self._picked.get(self._sentence.key(*span))
            if chosen := [Scored(0.0, term) for _, term in scored if term.iri == picked]:
                self._scan.leaves += self._leaves(span, chosen, guessed=False)
                continue
            known = self._known_senses(span)
            near = [
                Scored(
                    cost + extra + feature("open.behind_best", float(cost) - float(scored[0].cost)),
                    term,
                )
                for cost, term in scored
                if cost < farthest and term.entry.sense not in known
            ]
            self._scan.leaves += self._leaves(span, near[:_SENSES], guessed=True)

    def _phrases_around(self, position: int) -> Iterator[Span]:
        """The word alone, and with the words beside it: "birth date", "date of birth"."""
        tokens = self._sentence.tokens

        def is_open(at: int) -> bool:
            return at in self._scan.unknown or self._is_known_content(at)

        def links(at: int) -> bool:
            return self._pack.value(tokens[at].key, "of") is not None

        for start in range(max(0, position - _MAX_PHRASE + 1), position + 1):
            for end in range(position + 1, min(len(tokens), start + _MAX_PHRASE) + 1):
                inner = range(start + 1, end - 1)
                if (
                    is_open(start)
                    and is_open(end - 1)
                    and all(is_open(i) or links(i) for i in inner)
                ):
                    yield start, end

    def _subjects(self) -> tuple[int, set[Step]]:
        """The sorts that the sentence speaks of, and the steps that its names can take."""
        schema, last = self._composer.schema, self._composer.last
        sorts, links = last.head.sorts if last else 0, set[Step]()
        for leaf in self._scan.leaves:
            if isinstance(leaf.value, Phrase):
                sorts |= leaf.value.sorts
                links |= leaf.value.links or set()
            elif isinstance(leaf, WordLeaf) and leaf.usages and leaf.usages[0].relation:
                sorts |= schema.domain(leaf.usages[0].relation) & schema.nodes
        return sorts, links

    def _known_senses(self, span: Span) -> set[object]:
        leaves = (k for k in self._scan.leaves if (k.start, k.end) == span)
        return {u.entry.sense for k in leaves if isinstance(k, WordLeaf) for u in k.usages}

    def _leaves(self, span: Span, senses: list[Scored], *, guessed: bool) -> Iterator[Leaf]:
        typed, world = self._typed(*span), self._composer.world
        guess = Guess("similar", typed, "") if guessed else None
        singular = inflector(self._pack.language).lemmas(typed.lower(), Frame.NOUN_PP)[0]
        plural = fold(singular) != fold(typed)
        classes = [sense for sense in senses if not sense.term.entry.sense.relation]
        for cost, term in classes[:_RIVALS]:
            things = Things((IsA(term.entry.sense.start_classes),))
            phrase = Phrase(things, world.sorts(things), plural=plural)
            yield OpenLeaf(*span, "class", phrase, cost, guess, (Usage(term.entry, 0.0),))
        properties = [sense for sense in senses if sense.term.entry.sense.relation]
        groups = [*([sense] for sense in properties[:_RIVALS]), properties[_RIVALS:]]
        for group in filter(None, groups):
            cost = group[0].cost + feature("open.by_type", len(group) > 1)
            usages = tuple(
                Usage(term.entry, feature("open.further", float(own) - float(group[0].cost)))
                for own, term in group
            )
            lexeme = Lexeme(fold(typed), usages, plural=plural)
            yield OpenLeaf(*span, "noun", lexeme, cost, guess, usages)
            if len(group) == 1 and self._may_be_verb(span):
                verbs = tuple(self._as_verb(usages[0].entry, span))
                for category, finite in (("verb", True), ("verb", False), ("participle", False)):
                    verb = Lexeme(fold(typed), verbs, finite)
                    yield OpenLeaf(*span, category, verb, cost + feature("open.verb"), guess, verbs)

    def _may_be_verb(self, span: Span) -> bool:
        token = self._sentence.tokens[span[0]]
        evoked = concept_index(self._pack.language).evoked(token.text)
        after_article = any(k.end == span[0] and k.category == "article" for k in self._scan.leaves)
        if span[1] - span[0] > 1 or token.capitalised or after_article:
            return False
        if any(e.field in ("verbs", "agent_verbs") for e in evoked):
            return True
        own = inflector(self._pack.language)
        return own.is_participle(token.text) or (
            not evoked and token.text.endswith(self._pack.verb_endings)
        )

    def _as_verb(self, noun: Entry, span: Span) -> Iterator[Usage]:
        """In either direction, with a direct object or with the preposition that follows."""
        following = self._sentence.tokens[span[1] : span[1] + 1]
        prepositions = frozenset({"", *(self._pack.value(t.key, "prep") or "" for t in following)})
        relation = noun.sense.relation
        for turned, way in enumerate((relation, inverse(relation))):
            sense = replace(noun.sense, relation=way, start_classes=(), end_classes=())
            entry = replace(noun, frame=Frame.TRANSITIVE, sense=sense, source=None)
            yield Usage(entry, feature("open.verb_turned", turned), prepositions)
