"""One language's words for a graph, by their first letters."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from ...kg.profile.standard_terms import ALTERNATIVE_LABELS, LABELS
from ...kg.support.folding import fold
from ..language.entry import Entry, Form, Frame
from ..language.inflection import inflector

# Looser words are understood, but not offered.
_MOST_DOUBT = 0.2
_MOST_SEEN = 1_000
_VERB = (Form.INFINITIVE, Form.PRESENT, Form.PRESENT_PLURAL, Form.PAST, Form.PARTICIPLE)
_FORMS = {
    Frame.CLASS_NOUN: ("class", (Form.SINGULAR, Form.PLURAL)),
    Frame.NOUN_PP: ("noun", (Form.SINGULAR, Form.PLURAL)),
    Frame.TRANSITIVE: ("verb", _VERB),
    Frame.INTRANSITIVE_PP: ("verb", _VERB),
    Frame.ADJECTIVE: ("adjective", (Form.POSITIVE,)),
    Frame.GRADABLE: ("", (Form.SUPERLATIVE, Form.POSITIVE, Form.COMPARATIVE)),
    Frame.NAME: ("name", (Form.SINGULAR,)),
}


@dataclass(frozen=True, slots=True)
class Spelling:
    key: str
    text: str
    # Its class of word in the templates.
    category: str
    form: Form
    entry: Entry


class WordList:
    def __init__(self, language: str, entries: Iterable[Entry]) -> None:
        own = (entry for entry in entries if entry.language == language and _is_offered(entry))
        self._spellings = sorted(
            (spelling for entry in own for spelling in _spellings(entry)), key=lambda it: it.key
        )

    def starting(self, key: str) -> Iterator[Spelling]:
        start = bisect_left(self._spellings, key, key=lambda it: it.key)
        following = islice(self._spellings, start, start + _MOST_SEEN)
        return takewhile(lambda it: it.key.startswith(key), following)


def _is_offered(entry: Entry) -> bool:
    words, steps = entry.word.lemma.split(), entry.sense.relation.steps
    is_technical = len(steps) == 1 and steps[0].property in (*LABELS, *ALTERNATIVE_LABELS)
    # Joining the words of two concepts can repeat one.
    is_plain = len(set(words)) == len(words) and not is_technical
    return entry.doubt < _MOST_DOUBT and entry.frame in _FORMS and is_plain


def _spellings(entry: Entry) -> Iterator[Spelling]:
    category, wanted = _FORMS[entry.frame]
    forms = inflector(entry.language).forms(entry.word, entry.frame)
    for form in (form for form in wanted if form in forms):
        text = forms[form][0].replace("|", "")
        yield Spelling(fold(text), text, category or form.value, form, entry)
