"""A word that someone tied to a term, as lexical entries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ...grammar.language.entry import Entry, Frame, Word
from ...grammar.language.inflection import inflector
from ...grammar.lexicon.graph_terms import GraphTerms
from ...grammar.lexicon.notation import read_senses
from ...grammar.lexicon.taught import WordKind, taught_entry
from ...grammar.meaning.paths import Path, inverse
from ...kg.errors import LexygenError
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import kind_of
from ..storage.lessons import Lesson

_SOURCE = "lesson "
_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)


def target_of(knowledge: Knowledge, text: str) -> str | Path | None:
    """A property or a path as a path, or else a class's or an entity's IRI; None if it is gone."""
    if kind := kind_of(knowledge, text):
        return Path.along(text) if kind == "property" else text
    try:
        senses = read_senses(text, Frame.NOUN_PP, GraphTerms(knowledge.profile, knowledge.names))
    except LexygenError:
        return None
    steps = senses[0].relation.steps if len(senses) == 1 else ()
    is_known = steps and all(step.property in knowledge.profile.properties for step in steps)
    return senses[0].relation if is_known else None


def entries_of(knowledge: Knowledge, lesson: Lesson) -> list[Entry]:
    """None while the graph lacks the term."""
    if (target := target_of(knowledge, lesson.target)) is None:
        return []
    source, kind = _SOURCE + lesson.id, cast(WordKind | None, lesson.details.get("word_kind"))
    entry = taught_entry(lesson.text, lesson.language, target, knowledge.profile, source, kind)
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
