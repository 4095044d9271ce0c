"""Which of a lexicon's words says a class or a relation best."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...kg.terms import Term
from ..composition.composer import World
from ..inflection import inflector
from ..lexicon.entry import Entry, Form, Frame, Word
from ..meaning import Operator, Relation, Step, inverse
from ..parsing.pack import pack
from ..schema.sorts import Sorts
from .phrasebook import Noun, Phrasebook, verbatim

_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)
_INDUCED = 1.0
# Beyond this doubt a word is good enough to understand, but not to say.
_SURE = 0.29
_CLEAR_LEAD = 0.03
_CACHE_SIZE = 20_000


def _kind(entry: Entry) -> Frame:
    return Frame.TRANSITIVE if entry.frame in _VERBS else entry.frame


def _rank(entry: Entry) -> float:
    return entry.doubt + _INDUCED * (entry.source is None)


class WordChoice:
    def __init__(self, world: World, book: Phrasebook, entries: Iterable[Entry]) -> None:
        self._world, self._schema, self._book = world, world.schema, book
        self._by_sense: dict[tuple[Frame, object], list[Entry]] = defaultdict(list)
        self._by_lemma: dict[tuple[Frame, str], list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda e: (e.language != book.language, _rank(e))):
            sense = entry.sense
            meant = sense.relation or frozenset(sense.start_classes)
            if sense.operator is Operator.EQUAL:
                self._by_sense[_kind(entry), (meant, sense.value)].append(entry)
            self._by_lemma[_kind(entry), entry.word.lemma.lower()].append(entry)
        self.class_noun = lru_cache(_CACHE_SIZE)(self._class_noun)
        self.noun = lru_cache(_CACHE_SIZE)(self._noun)
        self.best = lru_cache(_CACHE_SIZE)(self._best)
        self.gradable = lru_cache(_CACHE_SIZE)(self._gradable)

    def verb(self, relation: Relation, start: Sorts, end: Sorts) -> Entry | None:
        """A written noun says more surely what is meant than a verb that was only induced."""
        verb = self.best(Frame.TRANSITIVE, relation, start, end)
        if verb is None or verb.source:
            return verb
        anything = self._schema.anything
        nouns = (
            self.best(Frame.NOUN_PP, relation, start, anything),
            self.best(Frame.NOUN_PP, inverse(relation), end, anything),
        )
        return None if any(noun and noun.source for noun in nouns) else verb

    def stands_for_passive(self, verb: Entry) -> bool:
        """A lexicon may list "speak in" for a language, beside "speak" for a country."""
        twins = self._by_lemma[Frame.TRANSITIVE, verb.word.lemma.lower()]
        back = inverse(verb.sense.relation)
        return verb.frame is Frame.INTRANSITIVE_PP and any(
            twin.frame is Frame.TRANSITIVE and twin.sense.relation == back for twin in twins
        )

    def noun_or_label(self, prop: str, start: Sorts, quoted: bool = True) -> Noun:
        relation = ((Step(prop),),)
        if noun := self.noun(relation, start):
            return noun
        entries = self._by_sense.get((Frame.NOUN_PP, (relation, None)), ())
        own = [entry for entry in entries if entry.doubt <= _SURE]
        return self.inflected(own[0]) if own else self._label(prop, quoted)

    def inflected(self, entry: Entry) -> Noun:
        language, word = self._book.language, self._spelling(entry)
        forms = inflector(entry.language).forms(word, Frame.CLASS_NOUN)
        texts = [word.lemma, forms.get(Form.PLURAL, (word.lemma,))[0]]
        if pack(language).capitalises_nouns:
            texts = [text.title() if text.islower() else text for text in texts]
        gender = inflector(language).gender(word) or self._book.default_gender
        if entry.language != language:
            return Noun(verbatim(texts[0]), verbatim(texts[1]), gender, declines=False)
        singular, plural = (" ".join(map(verbatim, text.split())) for text in texts)
        return Noun(singular, plural, gender)

    def _spelling(self, entry: Entry) -> Word:
        """Names of terms are read in lower case and with no gender; a twin may know better."""
        twins = self._by_lemma[entry.frame, entry.word.lemma.lower()]
        words = (t.word for t in twins if t.language == entry.language)
        if entry.source:
            return entry.word
        return next((w for w in words if w.gender or not w.lemma.islower()), entry.word)

    def _class_noun(self, classes: tuple[str, ...]) -> Noun | None:
        """A single class always has one."""
        entries = self._by_sense.get((Frame.CLASS_NOUN, (frozenset(classes), None)), [])
        anything = self._schema.anything
        clear = (e for e in entries if e.doubt <= 0.36 and self._is_clear(e, anything, anything))
        if entry := next(clear, None):
            return self.inflected(entry)
        if len(classes) > 1:
            return None
        return self.inflected(entries[0]) if entries else self._label(classes[0], quoted=False)

    def _noun(self, relation: Relation, start: Sorts) -> Noun | None:
        entry = self.best(Frame.NOUN_PP, relation, start, self._schema.anything)
        return self.inflected(entry) if entry else None

    def _best(
        self, kind: Frame, relation: Relation, start: Sorts, end: Sorts, value: Term | None = None
    ) -> Entry | None:
        found = self._sure(kind, relation, start, end, value)
        return next((entry for entry in found if self._is_clear(entry, start, end)), None)

    def _gradable(self, relation: Relation, start: Sorts, more: bool) -> Entry | None:
        """Only one that can mean nothing else: "the largest country" would hide what was measured."""
        anything = self._schema.anything
        for entry in self._sure(Frame.GRADABLE, relation, start, anything, None):
            rivals = self._rivals(entry, anything, anything)
            if entry.sense.covariant == more and all(r.doubt > 0.45 for r in rivals):
                return entry
        return None

    def _sure(
        self, kind: Frame, relation: Relation, start: Sorts, end: Sorts, value: Term | None
    ) -> Iterator[Entry]:
        for entry in self._by_sense.get((kind, (relation, value)), ()):
            usable = entry.language == self._book.language or kind is Frame.NOUN_PP
            if usable and (entry.source or entry.doubt <= _SURE) and self._fits(entry, start, end):
                yield entry

    def _is_clear(self, entry: Entry, start: Sorts, end: Sorts) -> bool:
        return all(_rank(r) > _rank(entry) + _CLEAR_LEAD for r in self._rivals(entry, start, end))

    def _rivals(self, entry: Entry, start: Sorts, end: Sorts) -> Iterator[Entry]:
        """The other things that the word could mean in the same place."""
        own, prepositions = entry.sense, entry.word.prepositions[:1]
        for other in self._by_lemma[_kind(entry), entry.word.lemma.lower()]:
            sense = other.sense
            same = (sense.relation, sense.value) == (own.relation, own.value) and (
                own.relation or {*sense.start_classes} == {*own.start_classes}
            )
            governs = entry.frame not in _VERBS or (
                other.frame is entry.frame and {*prepositions} <= {*other.word.prepositions}
            )
            if not same and governs and sense.relation != ((),) and self._fits(other, start, end):
                yield other

    def _fits(self, entry: Entry, start: Sorts, end: Sorts) -> bool:
        schema, sense = self._schema, entry.sense
        if not sense.relation:
            return True
        if sense.start_classes:
            start &= schema.members_of_any(sense.start_classes)
        if sense.end_classes:
            end &= schema.members_of_any(sense.end_classes)
        return bool(schema.follow(sense.relation, start) & end)

    def _label(self, iri: str, quoted: bool) -> Noun:
        text = verbatim(self._world.names.labels([iri], self._book.language)[iri])
        if quoted:
            text = self._book.fill("phrase.quoted", text=text)
        return Noun(text, text, self._book.default_gender, declines=False)
