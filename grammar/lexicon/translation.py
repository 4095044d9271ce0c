"""A written word in the other languages, as far as the general vocabulary knows it."""

from collections.abc import Iterable, Iterator

from ..language.concepts import Evoked, concept_index
from ..language.entry import Entry, Frame
from ..language.vocabulary import Expression, vocabulary

_VERB_FIELDS = ("verbs", "agent_verbs")
_FIELDS = {
    Frame.CLASS_NOUN: ("nouns", "owners"),
    Frame.NOUN_PP: ("nouns", "owners"),
    Frame.TRANSITIVE: _VERB_FIELDS,
    Frame.INTRANSITIVE_PP: _VERB_FIELDS,
    Frame.ADJECTIVE: ("adjectives", "more", "less"),
    Frame.GRADABLE: ("more", "less"),
    Frame.NAME: ("nouns",),
}
# A translation counts like an induced synonym, so it never outranks a term's own name.
_DOUBT = 0.1
_WORDS_EACH = 3


def translations(written: Iterable[Entry], language: str) -> list[Entry]:
    """For the senses that were written for other languages only."""
    entries = list(written)
    covered = {_meant(entry) for entry in entries if entry.language == language}
    foreign = (e for e in entries if e.source and e.language != language)
    made = (new for e in foreign if _meant(e) not in covered for new in _translated(e, language))
    return list(dict.fromkeys(made))


def _meant(entry: Entry) -> object:
    return _FIELDS.get(entry.frame), entry.sense


def _translated(entry: Entry, language: str) -> Iterator[Entry]:
    concepts = vocabulary(language)
    options = [
        [e for e in getattr(concepts[each.concept], each.field) if not e.weak][:_WORDS_EACH]
        for each in _concepts(entry)
        if each.concept in concepts
    ]
    # Of a word with several meanings, only a translation that shares them all is safe.
    for position, expression in enumerate(next(iter(options), [])):
        word, frame = expression.word, entry.frame
        if all(any(other.word.lemma == word.lemma for other in each) for each in options):
            if _FIELDS[frame] == _VERB_FIELDS:
                frame = Frame.INTRANSITIVE_PP if word.prepositions else Frame.TRANSITIVE
            yield Entry(language, frame, word, entry.sense, doubt=_DOUBT + 0.01 * position)


def _concepts(entry: Entry) -> list[Evoked]:
    """Those that the word is the usual name of, or else those that it is any name of."""
    evoked = [
        each
        for each in concept_index(entry.language).evoked(entry.word.lemma.replace("|", ""))
        if each.field in _FIELDS.get(entry.frame, ()) and not each.weak and _fits(entry, each)
    ]
    return [each for each in evoked if each.first] or evoked


def _fits(entry: Entry, evoked: Evoked) -> bool:
    """To work for someone is not to work on something."""
    if evoked.field not in _VERB_FIELDS:
        return True
    listed: tuple[Expression, ...] = getattr(
        vocabulary(entry.language)[evoked.concept], evoked.field
    )
    own = set(entry.word.prepositions or [""])
    return any(own.intersection(each.word.prepositions or [""]) for each in listed if not each.weak)
