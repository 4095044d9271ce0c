"""A word that someone tied to a term, as lexical entries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ...grammar.language.entry import Entry, Frame, Sense, Word
from ...grammar.language.inflection import inflector
from ...grammar.lexicon.formulas import properties_in
from ...grammar.lexicon.graph_terms import GraphTerms
from ...grammar.lexicon.notation import read_meaning
from ...grammar.lexicon.taught import Target, WordKind, taught_entry, word_kinds
from ...grammar.meaning.paths import Path, inverse
from ...kg.errors import LexygenError
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import kind_of
from ..storage.lessons import Lesson

_SOURCE = "lesson "
_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)


def target_of(knowledge: Knowledge, text: str) -> Target | None:
    """None if the graph no longer has it."""
    try:
        return read_target(knowledge, text)
    except LexygenError:
        return None


def read_target(knowledge: Knowledge, text: str) -> Target:
    """A term's IRI, or any meaning of a lexicon. LexygenError says what is wrong with it."""
    if kind := kind_of(knowledge, text):
        return Path.along(text) if kind == "property" else text
    view = knowledge.view
    meaning = read_meaning(text, GraphTerms(view, knowledge.names))
    sense = Sense(meaning) if isinstance(meaning, Path) else meaning
    unknown = [iri for iri in properties_in(sense) if iri not in view.properties]
    unknown += [iri for iri in sense.start_classes if not kind_of(knowledge, iri)]
    if unknown or not (sense.relation.steps or sense.start_classes):
        raise LexygenError(
            f"{(unknown or [text])[0]} is no class, property or entity of this graph."
        )
    return meaning


def entries_of(knowledge: Knowledge, lesson: Lesson) -> list[Entry]:
    """None while the graph lacks the term."""
    if (target := target_of(knowledge, lesson.target)) is None:
        return []
    source, kind = _SOURCE + lesson.id, cast(WordKind | None, lesson.details.get("word_kind"))
    entry = taught_entry(lesson.text, lesson.language, target, knowledge.view, source, kind)
    if isinstance(target, Sense) and not kind:
        # Nothing shows whether an unknown word is a noun or an adjective, and it can be both.
        kinds = word_kinds(lesson.text, lesson.language, target, knowledge.view)
        return [
            taught_entry(lesson.text, lesson.language, target, knowledge.view, source, each)
            for each in kinds
        ]
    if kind or entry.frame not in (Frame.NOUN_PP, *_VERBS) or entry.word.prepositions:
        return [entry]
    verbs = list(dict.fromkeys(_like_known_verbs(knowledge, entry, lesson.text)))
    # A known verb shows which end of the property is the subject, which the word alone does not.
    return verbs if verbs and entry.frame in _VERBS else [entry, *verbs]


def _like_known_verbs(knowledge: Knowledge, entry: Entry, text: str) -> Iterator[Entry]:
    """With no kind given, the word may stand wherever a known verb for the term does."""
    relations = (entry.sense.relation, inverse(entry.sense.relation))
    word = entry.word
    if entry.frame not in _VERBS:
        word = Word(inflector(entry.language).lemmas(text, Frame.TRANSITIVE)[0])
    for known in knowledge.grammar.entries(entry.language):
        is_taught = (known.source or "").startswith(_SOURCE)
        if known.frame in _VERBS and known.sense.relation in relations and not is_taught:
            verb = replace(word, prepositions=known.word.prepositions)
            yield replace(entry, frame=known.frame, word=verb, sense=known.sense)
