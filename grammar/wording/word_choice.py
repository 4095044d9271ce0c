"""Which of a lexicon's words says a class or a relation best."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import Term
from ...kg.view.view import VIEW
from ..composition.world import World
from ..language.concepts import INDIVIDUALS
from ..language.entry import Entry, Form, Frame, Sense
from ..language.inflection import inflector
from ..language.vocabulary import vocabulary
from ..meaning.nodes import Operator
from ..meaning.paths import SELF, Path, inverse
from ..schema.sorts import Sorts
from .nouns import Nouns
from .phrasebook import Noun, Phrasebook

_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)
_INDUCED = 1.0
# Beyond this doubt a word is good enough to understand, but not to say.
_SURE = 0.29
_OWN = 0.1
_FOREIGN = 0.15
_CLEAR_LEAD = 0.03
_CACHE_SIZE = 20_000


def _kind(entry: Entry) -> Frame:
    return Frame.TRANSITIVE if entry.frame in _VERBS else entry.frame


def _length(entry: Entry) -> int:
    return len(entry.word.lemma)


def _meant(sense: Sense) -> object:
    return sense.relation or frozenset(sense.start_classes), sense.value


def _rank(entry: Entry) -> float:
    return entry.doubt + _INDUCED * (entry.source is None)


@cache
def _common_verbs(language: str) -> frozenset[str]:
    concepts = vocabulary(language)
    general = (concepts[key] for key in concepts if not key.startswith(INDIVIDUALS))
    return frozenset(e.word.lemma for c in general for e in (*c.verbs, *c.agent_verbs))


class WordChoice:
    def __init__(self, world: World, book: Phrasebook, entries: Iterable[Entry]) -> None:
        self._world, self._schema, self._book = world, world.schema, book
        self._nouns = Nouns(world, book)
        self._by_sense: dict[tuple[Frame, object], list[Entry]] = defaultdict(list)
        self._by_lemma: dict[tuple[Frame, str], list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda e: (e.language != book.language, _rank(e))):
            if entry.sense.operator is Operator.EQUAL:
                self._by_sense[_kind(entry), _meant(entry.sense)].append(entry)
            self._by_lemma[_kind(entry), entry.word.lemma.lower()].append(entry)
        self.class_noun = lru_cache(_CACHE_SIZE)(self._class_noun)
        self.noun = lru_cache(_CACHE_SIZE)(self._noun)
        self.is_named_by_verb = lru_cache(_CACHE_SIZE)(self._is_named_by_verb)
        self.best = lru_cache(_CACHE_SIZE)(self._best)
        self.gradable = lru_cache(_CACHE_SIZE)(self._gradable)

    def verb(self, relation: Path, start: Sorts, end: Sorts) -> Entry | None:
        """A written noun says more surely what is meant than a verb that was only induced."""
        verb = self.best(Frame.TRANSITIVE, relation, start, end)
        if verb is None or verb.source:
            return verb
        # A derived property is a noun, unless its own words are a verb: no country "lends" a type.
        if relation.is_step and relation.first.property.startswith(VIEW) and verb.doubt > _OWN:
            return None
        for way, owner, value in ((relation, start, end), (inverse(relation), end, start)):
            noun = self.best(Frame.NOUN_PP, way, owner, self._schema.anything)
            if noun and (noun.source or self._only_noun_will_do(verb, noun, value)):
                return None
        return verb

    def _only_noun_will_do(self, verb: Entry, noun: Entry, value: Sorts) -> bool:
        """A name such as "breed" is read as a verb too, and nobody asks which prices it costs."""
        own = self._own_names(Frame.NOUN_PP, noun.sense.relation)
        if not own:
            return False
        classes = (frozenset([iri]) for iri in self._schema.terms(value & self._schema.nodes))
        class_names = {name for c in classes for name in self._own_names(Frame.CLASS_NOUN, c)}
        is_verb_too = own & self._own_names(Frame.TRANSITIVE, noun.sense.relation)
        acts = verb.sense.relation != noun.sense.relation and not value & self._world.kinds.agents
        return bool(
            verb.word.lemma not in _common_verbs(self._book.language)
            or self._book.classified("stilted", verb.word.lemma)
            or self._world.paths.held_number(value)
            or (own & class_names and (acts or is_verb_too or verb.word.lemma in own))
        )

    def _own_names(self, kind: Frame, meant: object) -> set[str]:
        """The words that come from the term's own name, in whichever language."""
        return {
            entry.word.lemma
            for entry in self._by_sense.get((kind, (meant, None)), ())
            if entry.source
            or entry.doubt < _OWN + _FOREIGN * (entry.language != self._book.language)
        }

    def stands_for_passive(self, verb: Entry) -> bool:
        """ "Speak in" for a language, beside "speak" for a country; or "locate" for locatedIn."""
        if verb.frame is not Frame.INTRANSITIVE_PP:
            return False
        forms = inflector(verb.language).forms(verb.word, verb.frame)
        if not verb.source and verb.word.lemma not in _common_verbs(verb.language):
            names = (readable_name(step.property) for step in verb.sense.relation.steps)
            return any(forms[Form.PARTICIPLE][0] in name.lower().split() for name in names)
        twins = self._by_lemma[Frame.TRANSITIVE, verb.word.lemma.lower()]
        back = inverse(verb.sense.relation)
        return any(twin.frame is Frame.TRANSITIVE and twin.sense.relation == back for twin in twins)

    def _is_named_by_verb(self, relation: Path) -> bool:
        """As "borders" and "won" are, but not "breed"."""
        if not relation.is_step:
            return False
        first = readable_name(relation.first.property).lower().partition(" ")[0]
        return any(
            first != verb.word.lemma
            and verb.word.lemma in inflector(verb.language).lemmas(first, Frame.TRANSITIVE)
            for verb in self._by_sense.get((Frame.TRANSITIVE, (relation, None)), ())
        )

    def noun_or_label(self, prop: str, start: Sorts, quoted: bool = True) -> Noun:
        relation, anything = Path.along(prop), self._schema.anything
        entry = self.best(Frame.NOUN_PP, relation, start, anything)
        if entry and self.noun(relation, start):
            return self.inflected(entry, quoted)
        entries = self._by_sense.get((Frame.NOUN_PP, (relation, None)), ())
        own = [e for e in entries if e.doubt <= _SURE and not self._is_verb_form(e)]
        if own and self._is_clear(own[0], start, anything):
            return self.inflected(own[0], quoted)
        names = self._own_names(Frame.NOUN_PP, relation)
        longest = max((e for e in own if e.word.lemma in names), key=_length, default=None)
        return self.inflected(longest, quoted) if longest else self._nouns.of_label(prop, quoted)

    def inflected(self, entry: Entry, quoted: bool = True) -> Noun:
        synonyms = self._by_sense[entry.frame, _meant(entry.sense)]
        return self._nouns.of_entry(entry, synonyms, quoted)

    def _class_noun(self, classes: tuple[str, ...]) -> Noun | None:
        """A single class always has one."""
        entries = self._by_sense.get((Frame.CLASS_NOUN, (frozenset(classes), None)), [])
        anything = self._schema.anything
        clear = (e for e in entries if e.doubt <= 0.36 and self._is_clear(e, anything, anything))
        entry = next(clear, None)
        # A word that two classes share is still better than a foreign one.
        if entry and entry.language != entries[0].language and entries[0].doubt <= _SURE:
            entry = entries[0]
        if entry:
            return self.inflected(entry)
        if len(classes) > 1:
            return None
        return self.inflected(entries[0]) if entries else self._nouns.of_label(classes[0], False)

    def _noun(self, relation: Path, start: Sorts) -> Noun | None:
        entry = self.best(Frame.NOUN_PP, relation, start, self._schema.anything)
        if entry is None:
            return None
        end = self._schema.follow(relation, start)
        if not entry.source and self.is_named_by_verb(relation) and end & self._schema.nodes:
            return None if self.verb(relation, start, end) else self.inflected(entry)
        # "The membership of X" is a poor way to say what X is a member of.
        if relation.length == 1 and not self._own_names(Frame.NOUN_PP, relation):
            if self.verb(relation, start, end) or self.verb(inverse(relation), end, start):
                return None
            if self._own_names(Frame.NOUN_PP, inverse(relation)):
                return None
        return self.inflected(entry)

    def _best(
        self, kind: Frame, relation: Path, start: Sorts, end: Sorts, value: Term | None = None
    ) -> Entry | None:
        found = self._sure(kind, relation, start, end, value)
        return next((entry for entry in found if self._is_clear(entry, start, end)), None)

    def _gradable(self, relation: Path, start: Sorts, more: bool) -> Entry | None:
        """The usual one, if it can mean nothing else: "largest" would hide what was measured."""
        anything = self._schema.anything
        found = self._sure(Frame.GRADABLE, relation, start, anything, None)
        usual = [entry for entry in found if entry.sense.covariant == more]
        for entry in (e for e in usual if e.source or e is usual[0]):
            rivals = self._rivals(entry, anything, anything)
            if " " not in entry.word.lemma and all(r.doubt > 0.45 for r in rivals):
                return entry
        return None

    def _sure(
        self, kind: Frame, relation: Path, start: Sorts, end: Sorts, value: Term | None
    ) -> Iterator[Entry]:
        for entry in self._by_sense.get((kind, (relation, value)), ()):
            usable = entry.language == self._book.language or kind is Frame.NOUN_PP
            is_sure = entry.source or (entry.doubt <= _SURE and not self._is_verb_form(entry))
            if usable and is_sure and self._fits(entry, start, end):
                yield entry

    def _is_verb_form(self, entry: Entry) -> bool:
        """Any name is read as a noun too, but nobody has "a won"."""
        if entry.frame is not Frame.NOUN_PP or not self.is_named_by_verb(entry.sense.relation):
            return False
        lemma, own = entry.word.lemma, inflector(entry.language)
        verbs = self._own_names(Frame.TRANSITIVE, entry.sense.relation)
        return lemma not in verbs and not verbs.isdisjoint(own.lemmas(lemma, Frame.TRANSITIVE))

    def _is_clear(self, entry: Entry, start: Sorts, end: Sorts) -> bool:
        return all(_rank(r) > _rank(entry) + _CLEAR_LEAD for r in self._rivals(entry, start, end))

    def _rivals(self, entry: Entry, start: Sorts, end: Sorts) -> Iterator[Entry]:
        """The other things that the word could mean in the same place."""
        own, prepositions = entry.sense, entry.word.prepositions[:1]
        for other in self._by_lemma[_kind(entry), entry.word.lemma.lower()]:
            sense = other.sense
            same = (sense.relation, sense.value) == (own.relation, own.value) and (
                own.relation or self._are_alike(sense.start_classes, own.start_classes)
            )
            governs = entry.frame not in _VERBS or (
                other.frame is entry.frame and {*prepositions} <= {*other.word.prepositions}
            )
            if not same and governs and sense.relation != SELF and self._fits(other, start, end):
                yield other

    def _are_alike(self, other: tuple[str, ...], own: tuple[str, ...]) -> bool:
        """Whether the other classes add no members, as a second name for a class does not."""
        schema = self._schema
        stated = (iri for it in other for iri in schema.stated_classes(it))
        return all(iri in own or any(schema.includes(c, iri) for c in own) for iri in stated)

    def _fits(self, entry: Entry, start: Sorts, end: Sorts) -> bool:
        schema, sense = self._schema, entry.sense
        if not sense.relation:
            return True
        if sense.start_classes:
            start &= schema.members_of_any(sense.start_classes)
        if sense.end_classes:
            end &= schema.members_of_any(sense.end_classes)
        return bool(schema.follow(sense.relation, start) & end)
