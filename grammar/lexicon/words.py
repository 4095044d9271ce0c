"""Words as lexica write them: with articles, auxiliaries, and forms that need no spelling out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...kg.support.folding import fold
from ..language.entry import Form, Frame, Word
from ..language.inflection import Inflector
from .problems import EntryError

NOUNS = (Frame.CLASS_NOUN, Frame.NOUN_PP)
VERBS = (Frame.TRANSITIVE, Frame.INTRANSITIVE_PP)
LENGTH_LIMIT = 200
_MISSING = re.compile(r"[X\s-]*|#N/A")
_TERM = re.compile(r"[a-z]+:\S+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_FIRST_WORD = re.compile(r"(\w+'|\w+ )\s*(.+)")
Forms = Sequence[tuple[Form, str]]


def checked(lemma: str) -> str:
    lemma = " ".join(_CONTROL.sub(" ", lemma).replace("’", "'").split())
    if len(lemma) > LENGTH_LIMIT:
        raise EntryError(f"A word may have at most {LENGTH_LIMIT} characters.")
    if not fold(lemma):
        raise EntryError(f"{lemma!r} has no letter or digit." if lemma else "The word is missing.")
    if _TERM.fullmatch(lemma):
        raise EntryError(f"{lemma} is a term of the graph, where a word should be.")
    return lemma


def without_article(noun: str, inflector: Inflector) -> tuple[str, str | None]:
    """The noun, and the gender that its article shows."""
    match = _FIRST_WORD.fullmatch(noun)
    if match and (article := match[1].strip().lower()) in inflector.articles:
        shown = inflector.articles[article] * (not inflector.hides_gender(noun))
        return match[2], shown or None
    return noun, None


def plain_prepositions(texts: Iterable[str], inflector: Inflector) -> tuple[str, ...]:
    """Without the articles fused to them."""
    words = (" ".join(text.lower().split()) for text in texts)
    return tuple(dict.fromkeys(inflector.contractions.get(word, word) for word in words if word))


def written(cell: str) -> str:
    """The text of a cell in the paper's files, which have several signs for a missing one."""
    return "" if _MISSING.fullmatch(cell) else " ".join(cell.replace("_", " ").split())


def says_less(forms: Forms, inflector: Inflector) -> bool:
    """Whether an entry's scale is that of "less populated", the reverse of its lemma's."""
    return any(
        inflector.less.intersection(text.lower().split()[:-1])
        for form, text in forms
        if form is Form.COMPARATIVE
    )


def with_forms(word: Word, frame: Frame, forms: Forms, inflector: Inflector) -> Word:
    """The word with those of the forms that the rules do not give."""
    if frame in VERBS:
        word = _with_seam(word, frame, forms, inflector)
    regular = inflector.forms(word, frame)
    kept = ((form, text) for form, text in forms if regular.get(form, ("",))[0] != text)
    return replace(word, forms=tuple(dict.fromkeys(kept)))


def with_loose_forms(word: Word, frame: Frame, forms: Forms, inflector: Inflector) -> Word:
    """The same for the paper's files, whose forms are phrases and often under the wrong name."""
    word = replace(word, lemma=_without_preposition(word.lemma, word))
    bare = [
        _bare(form, _without_preposition(text, word), word, frame, inflector)
        for form, text in forms
        if text and not _TERM.fullmatch(text)
    ]
    word = with_forms(word, frame, bare, inflector)
    regular = inflector.forms(replace(word, forms=()), frame)
    known = {text.lower() for texts in regular.values() for text in texts}
    kept = (
        (form, text)
        for form, text in word.forms
        # A plural that starts unlike its singular has slipped in from another row.
        if text.lower() not in known
        and (form is not Form.PLURAL or _starts_alike(text, word.lemma))
    )
    return replace(word, forms=tuple(kept))


def _starts_alike(text: str, other: str) -> bool:
    return fold(text)[:2] == fold(other)[:2]


def _without_preposition(text: str, word: Word) -> str:
    match = re.fullmatch(r"(.+)[ -](\w+)", text)
    return match[1] if match and match[2].lower() in word.prepositions else text


def _bare(
    form: Form, text: str, word: Word, frame: Frame, inflector: Inflector
) -> tuple[Form, str]:
    words, length = text.split(), len(word.lemma.split())
    if frame in NOUNS:
        return form, without_article(text, inflector)[0]
    if frame is Frame.GRADABLE:
        return _bare_degree(form, words, length, inflector)
    if frame not in VERBS:
        return form, text
    is_predicate = Form.INFINITIVE not in inflector.forms(word, frame)
    while len(words) > length - is_predicate and words[0].lower() in inflector.auxiliaries:
        words.pop(0)
        # "ha scritto" holds a participle, and "si trovava" a past.
        if is_predicate or (form is Form.PAST and inflector.is_participle(words[0])):
            form = Form.PARTICIPLE
    return form, " ".join(words)


def _bare_degree(
    form: Form, words: list[str], length: int, inflector: Inflector
) -> tuple[Form, str]:
    if len(words) > length and words[-1].lower() in inflector.than:
        words.pop()
    grading = inflector.more | inflector.less
    while len(words) > length and words[0].lower() in grading | inflector.before_degree:
        if words.pop(0).lower() in grading:
            form = Form.POSITIVE
    return form, " ".join(words)


def _with_seam(word: Word, frame: Frame, forms: Forms, inflector: Inflector) -> Word:
    """A form such as "führt durch" shows where "durchführen" comes apart."""
    for form, text in forms:
        _, _, particle = text.partition(" ")
        rest = word.lemma.removeprefix(particle)
        if form is Form.PRESENT and rest != word.lemma and rest.isalpha():
            is_known = inflector.forms(word, frame).get(form, (text,))[0] == text
            return word if is_known else replace(word, lemma=f"{particle}|{rest}")
    return word
