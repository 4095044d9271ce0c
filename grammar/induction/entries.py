"""One language's entries for the ideas that a schema holds."""

from collections.abc import Iterator
from dataclasses import replace

from ...kg.rdf.terms import XSD, Literal
from ...kg.support.folding import fold
from ..language.concepts import ancestry, is_kind
from ..language.entry import Entry, Frame, Sense, Word
from ..language.pack import LANGUAGES, listed, pack
from ..language.vocabulary import Concept, Expression, near, repeated, vocabulary
from ..meaning.paths import SELF, Path, chain, inverse
from ..schema.paths import Paths
from ..schema.sorts import Schema
from .analysis import analyse
from .ideas import Analysis, Idea

_SYNONYM_DOUBT = 0.1
_WEAK_DOUBT = 0.3
_FOREIGN_DOUBT = 0.15
_WIDER_DOUBT = 0.35
_NEAR_DOUBT = 0.2
_KIND_WORDS = {"person": ("person",), "organization": ("organization", "company")}
_TRUE = {"true", "t", "1", "y", "yes"}
_FALSE = {"false", "f", "0", "n", "no"}
_GENDER_CODES = {"female": {"f", "w"}, "male": {"m"}}

_Made = Iterator[tuple[Frame, Expression, Sense, float]]


def induce(language: str, analysis: Analysis, schema: Schema, paths: Paths) -> list[Entry]:
    """A term's own name serves in every language, since people quote the words that they see."""
    inducer = _Inducer(language, schema, paths)
    translated = analyse(schema, paths, language).own if language != LANGUAGES[0] else []
    entries = [
        entry if entry.language == language else replace(entry, doubt=entry.doubt + _FOREIGN_DOUBT)
        for entry in (*analysis.own, *translated)
    ]
    for frame, expression, sense, doubt in inducer.all(analysis.ideas):
        doubt += _SYNONYM_DOUBT + _WEAK_DOUBT * expression.weak
        entries.append(Entry(language, frame, expression.word, sense, doubt=doubt))
    entries = [made for entry in entries for made in _to_the_point(entry, schema, paths)]
    if schema.is_sprawling:
        entries = [entry for entry in entries if _stands_out(entry, language)]
    best: dict[tuple[object, ...], Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.doubt):
        word = entry.word
        best.setdefault(
            (entry.frame, word.lemma, word.prepositions, entry.sense, entry.language), entry
        )
    return list(best.values())


def _to_the_point(entry: Entry, schema: Schema, paths: Paths) -> Iterator[Entry]:
    """A word means the number that a nameless node wraps, and of a flag that it is true."""
    sense = entry.sense
    reached = schema.range(sense.relation) if sense.relation and sense.relation != SELF else 0
    if not reached or sense.value:
        yield entry
    elif not reached & ~schema.flags:
        if entry.frame is Frame.NOUN_PP:
            yield replace(entry, doubt=entry.doubt + 0.1)
            true = replace(sense, value=Literal("true", XSD + "boolean"))
            word = _as_written(entry.word)
            yield replace(entry, frame=Frame.ADJECTIVE, word=word, sense=true)
            opposite = Word(pack(entry.language).naming["negative_prefix"] + word.lemma)
            false = replace(sense, value=Literal("false", XSD + "boolean"))
            yield replace(entry, frame=Frame.ADJECTIVE, word=opposite, sense=false)
    elif (held := paths.held_number(reached)) and not paths.is_named(reached):
        yield replace(entry, sense=replace(sense, relation=chain(sense.relation, held)))
    else:
        yield entry


def _as_written(word: Word) -> Word:
    return Word(word.forms[0][1] if word.forms else word.lemma)


def _stands_out(entry: Entry, language: str) -> bool:
    """Among thousands of terms, a loose or foreign word fits some term by mere chance."""
    if entry.language not in (language, LANGUAGES[0]):
        return False
    if (
        entry.frame is not Frame.GRADABLE
        and fold(entry.word.lemma) in pack(language).function_words
    ):
        return False
    return entry.doubt < (0.24 if entry.frame is Frame.CLASS_NOUN else 0.56)


def _each(frame: Frame, expressions: tuple[Expression, ...], sense: Sense, doubt: float) -> _Made:
    for position, expression in enumerate(expressions):
        yield frame, expression, sense, doubt + 0.01 * position


def _verbs(expressions: tuple[Expression, ...], relation: Path, doubt: float) -> _Made:
    for _, expression, sense, total in _each(Frame.TRANSITIVE, expressions, Sense(relation), doubt):
        frame = Frame.INTRANSITIVE_PP if expression.word.prepositions else Frame.TRANSITIVE
        yield frame, expression, sense, total


class _Inducer:
    def __init__(self, language: str, schema: Schema, paths: Paths) -> None:
        self._concepts = vocabulary(language)
        self._patterns: list[str] = pack(language).naming["compounds"]
        self._predicate_pattern: str = pack(language).naming["predicate"]
        self._after_adjective = tuple(listed(pack(language).naming["after_adjective"]))
        self._schema, self._paths = schema, paths

    def all(self, ideas: list[Idea]) -> _Made:
        for idea in dict.fromkeys([*ideas, *self._near_ideas(ideas)]):
            if (concept := self._concepts.get(idea.concept)) is None:
                continue
            frame = Frame.CLASS_NOUN if idea.classes else Frame.NOUN_PP
            sense = Sense(idea.relation, idea.classes)
            if idea.modifier:
                yield from _each(frame, self._compounds(idea.modifier, concept), sense, idea.doubt)
            elif idea.classes:
                yield from _each(
                    frame, concept.owners if idea.only else concept.nouns, sense, idea.doubt
                )
            else:
                yield from self._relational(idea, concept)
        yield from self._wider_classes(ideas)
        yield from self._two_generations(ideas)
        if name := self._concepts.get("name"):
            yield from _each(Frame.NOUN_PP, name.nouns[:1], Sense(SELF), 0.12)

    def _near_ideas(self, ideas: list[Idea]) -> Iterator[Idea]:
        """A graph with creators and no authors is asked who wrote something."""
        sure = [idea for idea in ideas if idea.doubt < 0.41 and not idea.modifier]
        present = {(idea.concept, bool(idea.classes)) for idea in sure if idea.doubt < 0.2}
        for idea in sure:
            for other in near().get(idea.concept, ()):
                if (other, bool(idea.classes)) not in present:
                    yield replace(idea, concept=other, doubt=idea.doubt + _NEAR_DOUBT)

    def _compounds(self, modifier: str, head: Concept) -> tuple[Expression, ...]:
        first = self._concepts.get(modifier, Concept(modifier))
        modifiers = [*[e for e in first.nouns if not e.weak][:3], *first.adjectives[:2]]
        return tuple(
            Expression(Word(_joined(pattern, one.word.lemma, noun.word.lemma), noun.word.gender))
            for one in modifiers
            for noun in [e for e in head.nouns if not e.weak][:3]
            for pattern in self._patterns
        )

    def _relational(self, idea: Idea, concept: Concept) -> _Made:
        relation, doubt, schema = idea.relation, idea.doubt, self._schema
        if idea.only == "verbs":
            yield from _verbs(concept.verbs + concept.agent_verbs, relation, doubt)
            return
        if idea.only == "prepositions":
            words = (Word(it) for verb in concept.verbs for it in verb.word.prepositions)
            yield from _each(
                Frame.PREPOSITION, tuple(map(Expression, words)), Sense(relation), doubt
            )
            return
        if idea.only == "flags":
            yield from self._flags(idea, concept)
            return
        if idea.only == "adjectives":
            yield from _verbs(tuple(map(self._predicate, concept.adjectives)), relation, doubt)
            return
        if idea.only == "values":
            yield from _each(Frame.NOUN_PP, concept.nouns, Sense(relation), doubt)
        reached = schema.range(relation)
        held = self._paths.held_number(reached)
        if not idea.only:
            yield from _each(Frame.NOUN_PP, concept.nouns, Sense(relation), doubt)
            yield from _each(Frame.NOUN_PP, concept.owners, Sense(inverse(relation)), doubt)
            yield from self._flags(idea, concept)
        # What a sales agent "earns" is not the revenue of her orders.
        if not (relation.steps and relation.last.property in schema.profile.sales):
            yield from _verbs(concept.verbs, relation, doubt)
            yield from _verbs(concept.agent_verbs, inverse(relation), doubt)
        if reached & schema.ordered or held:
            measure = chain(relation, held) if held else relation
            yield from _each(Frame.GRADABLE, concept.more, Sense(measure), doubt)
            yield from _each(Frame.GRADABLE, concept.less, Sense(measure, covariant=False), doubt)
        if reached & schema.dates and idea.only == "predicates":
            yield from _each(Frame.ADJECTIVE, concept.adjectives, Sense(relation), doubt)
        elif reached & schema.domain(relation) & schema.nodes & ~schema.untyped:
            # An adjective of a relation between likes takes an object: "adjacent to".
            predicates = tuple(self._predicate(adjective) for adjective in concept.adjectives)
            yield from _verbs(predicates, relation, doubt)

    def _predicate(self, adjective: Expression) -> Expression:
        lemma = self._predicate_pattern.format(rest=adjective.word.lemma)
        return Expression(Word(lemma, prepositions=self._after_adjective), adjective.weak)

    def _flags(self, idea: Idea, concept: Concept) -> _Made:
        """Yes-or-no columns and one-letter genders, as adjectives and class nouns."""
        samples = self._schema.profile.samples.get(idea.relation.last.property, [])
        codes = {sample.value.strip().lower(): sample for sample in samples}
        meant: list[tuple[str, Literal]] = []
        if concept.id == "gender":
            meant = [
                (sex, codes[code])
                for sex, known in _GENDER_CODES.items()
                for code in known & {*codes}
            ]
        elif codes and {*codes} <= _TRUE | _FALSE and concept.adjectives:
            meant = [(concept.id, codes[code]) for code in _TRUE & {*codes}]
        for identifier, value in meant:
            words, sense = self._concepts[identifier], Sense(idea.relation, value=value)
            yield from _each(Frame.ADJECTIVE, words.adjectives, sense, idea.doubt)
            yield from _each(Frame.CLASS_NOUN, words.nouns, sense, idea.doubt)

    def _two_generations(self, ideas: list[Idea]) -> _Made:
        for idea in ideas:
            concept = self._concepts.get(repeated().get(idea.concept, ""))
            if concept and idea.relation and idea.doubt < 0.1 and not idea.modifier:
                sense = Sense(chain(idea.relation, idea.relation))
                yield from _each(Frame.NOUN_PP, concept.nouns, sense, idea.doubt + 0.1)

    def _wider_classes(self, ideas: list[Idea]) -> _Made:
        """ "People" are the singers and the managers, in a graph with no class of people."""
        direct = {idea.concept for idea in ideas if idea.classes and idea.doubt < 0.3}
        below: dict[str, list[str]] = {}
        for idea in ideas:
            if idea.classes and not idea.only:
                for wider in ancestry(idea.concept)[1:]:
                    below.setdefault(wider, []).extend(idea.classes)
                for kind, wider_words in _KIND_WORDS.items():
                    for wider in wider_words if is_kind(idea.concept, kind) else ():
                        below.setdefault(wider, []).extend(idea.classes)
        for wider, classes in below.items():
            if wider not in direct and wider in self._concepts and len({*classes}) <= 12:
                sense = Sense(start_classes=tuple(dict.fromkeys(classes)))
                yield from _each(
                    Frame.CLASS_NOUN, self._concepts[wider].nouns[:2], sense, _WIDER_DOUBT
                )


def _joined(pattern: str, modifier: str, head: str) -> str:
    return pattern.format(modifier=modifier, head=head if " " in pattern else head.lower())
