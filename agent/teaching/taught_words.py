"""A word that someone tied to a term, as lexical entries."""

from collections.abc import Iterator
from dataclasses import replace

from ...grammar.language.entry import Entry, Frame, Word
from ...grammar.language.inflection import inflector
from ...grammar.lexicon.taught import taught_entry
from ...grammar.meaning.paths import inverse
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import kind_of
from ..storage.lessons import Lesson

_SOURCE = "lesson "
_VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)


def entries_of(knowledge: Knowledge, lesson: Lesson) -> list[Entry]:
    """None while the graph lacks the term."""
    if kind_of(knowledge, lesson.target) is None:
        return []
    source = _SOURCE + lesson.id
    entry = taught_entry(lesson.text, lesson.language, lesson.target, knowledge.profile, source)
    if not entry.sense.relation or entry.word.prepositions:
        return [entry]
    verbs = list(dict.fromkeys(_like_known_verbs(knowledge, entry, lesson.text)))
    # A known verb shows which end of the property is the subject, which the word alone does not.
    return verbs if verbs and entry.frame in _VERBS else [entry, *verbs]


def _like_known_verbs(knowledge: Knowledge, entry: Entry, text: str) -> Iterator[Entry]:
    """Nobody is asked for a frame. The word may stand wherever a known verb for the term does."""
    relations = (entry.sense.relation, inverse(entry.sense.relation))
    word = entry.word
    if entry.frame not in _VERBS:
        word = Word(inflector(entry.language).lemmas(text, Frame.TRANSITIVE)[0])
    for known in knowledge.grammar.entries(entry.language):
        is_taught = (known.source or "").startswith(_SOURCE)
        if known.frame in _VERBS and known.sense.relation in relations and not is_taught:
            verb = replace(word, prepositions=known.word.prepositions)
            yield replace(entry, frame=known.frame, word=verb, sense=known.sense)
