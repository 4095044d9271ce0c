"""An entry for a word that someone tied to a term of the graph, without saying its kind."""

from dataclasses import replace

from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import Iri
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import Inflector, inflector
from ..meaning.paths import NO_PATH, Path, inverse
from .words import checked, plain_prepositions, without_article


def taught_entry(
    word: str, language: str, iri: str, profile: Profile, source: str = "taught"
) -> Entry:
    """A class noun, a relational noun or verb, or a name. LexygenError if `word` is no word."""
    rules, text = inflector(language), checked(word.replace("|", " "))
    if iri in profile.properties:
        frame, lemma = _relational(text, rules)
        relation = Path.along(iri)
        # "painted by" starts at what is painted, and so does the property that it was tied to.
        if frame is Frame.INTRANSITIVE_PP and lemma.prepositions == (rules.agent,):
            active = replace(lemma, prepositions=())
            return Entry(language, Frame.TRANSITIVE, active, Sense(inverse(relation)), source)
        return Entry(language, frame, lemma, Sense(relation), source)
    if iri in profile.classes or any(
        iri in about.parents for about in profile.descriptions.values()
    ):
        return Entry(
            language, Frame.CLASS_NOUN, _noun(text, (), rules), Sense(NO_PATH, (iri,)), source
        )
    return Entry(language, Frame.NAME, Word(text), Sense(value=Iri(iri)), source)


def _relational(text: str, rules: Inflector) -> tuple[Frame, Word]:
    start, _, last = text.rpartition(" ")
    prepositions = plain_prepositions([last], rules)
    if not start or prepositions[0] not in rules.links:
        start, prepositions = text, ()
    if prepositions in ((), (rules.genitive,)) and not rules.looks_like_verb(start):
        return Frame.NOUN_PP, _noun(start, prepositions, rules)
    frame = Frame.INTRANSITIVE_PP if prepositions else Frame.TRANSITIVE
    return frame, _verb(start, frame, prepositions, rules)


def _noun(text: str, prepositions: tuple[str, ...], rules: Inflector) -> Word:
    text, gender = without_article(text, rules)
    lemma = rules.lemmas(text, Frame.NOUN_PP)[0]
    return Word(
        lemma, gender, prepositions, _as_typed(text, Word(lemma, gender), Frame.NOUN_PP, rules)
    )


def _verb(text: str, frame: Frame, prepositions: tuple[str, ...], rules: Inflector) -> Word:
    text = " ".join(rules.without_marker(text.split()))
    lemma = rules.lemmas(text, frame)[0]
    return Word(lemma, None, prepositions, _as_typed(text, Word(lemma), frame, rules))


def _as_typed(
    text: str, word: Word, frame: Frame, rules: Inflector
) -> tuple[tuple[Form, str], ...]:
    """Whatever the guessed lemma, the word must work as it was taught."""
    if any(text in texts for texts in rules.forms(word, frame).values()):
        return ()
    return ((Form.PLURAL if frame is Frame.NOUN_PP else Form.PARTICIPLE, text),)
