"""Two-word names of terms that no compound of nouns can translate, such as "highest point"."""

from rapidfuzz.fuzz import ratio

from ..induction.naming import TermName, head_and_modifier
from ..language.concepts import concept_index
from ..language.entry import Form, Frame, Word
from ..language.inflection import inflector
from ..language.vocabulary import Expression, vocabulary
from .phrasebook import Noun, Phrasebook, verbatim


def translated(book: Phrasebook, name: str, language: str, is_class: bool) -> Noun | None:
    """The head in the book's language, with an adjective, a superlative or a proper name."""
    index, words = concept_index(language), tuple(name.split())
    parts = head_and_modifier(TermName(words, language))
    if len(words) != 2 or not parts or index.evoked(name):
        return None
    head, modifier = parts
    noun = _counterpart(head, language, "nouns", book.language)
    if noun is None or index.in_name(modifier, "nouns"):
        return None
    # A class such as "nobel prize" may be labelled without its capital.
    if is_class and len(modifier) > 3 and not index.evoked(modifier):
        modifier = modifier.title()
    forms = inflector(book.language).forms(noun, Frame.CLASS_NOUN)
    singular, plural = (
        _modified(book, text, modifier, language)
        for text in (noun.lemma, forms.get(Form.PLURAL, (noun.lemma,))[0])
    )
    gender = inflector(book.language).gender(noun) or book.default_gender
    return Noun(singular, plural, gender) if singular and plural else None


def superlative(book: Phrasebook, adjective: Word, rank: str = "") -> tuple[str, dict[str, str]]:
    """The pattern and its slots."""
    forms = inflector(book.language).forms(adjective, Frame.GRADABLE)
    key = "superlative" if Form.SUPERLATIVE in forms else "long_superlative"
    return f"adjective.{key}", {
        "positive": book.rewritten("attributive", adjective.lemma),
        "superlative": book.rewritten("attributive", forms.get(Form.SUPERLATIVE, ("",))[0]),
        "rank": rank,
    }


def _modified(book: Phrasebook, head: str, modifier: str, language: str) -> str | None:
    if modifier.istitle() and not concept_index(language).evoked(modifier):
        return book.fill("adjective.proper", head=head, name=verbatim(modifier))
    own = inflector(language)
    is_superlative = any(
        modifier in own.forms(Word(lemma), Frame.GRADABLE).get(Form.SUPERLATIVE, ())
        for lemma in own.lemmas(modifier, Frame.GRADABLE)
    )
    for field in ("more", "less") if is_superlative else ():
        if scale := _counterpart(modifier, language, field, book.language):
            key, slots = superlative(book, scale)
            return book.fill(key, head=head, **slots).strip()
    if adjective := _counterpart(modifier, language, "adjectives", book.language):
        agreeing = book.rewritten("attributive", adjective.lemma)
        return book.fill("adjective.plain", head=head, adjective=agreeing)
    return None


def _counterpart(word: str, source: str, field: str, target: str) -> Word | None:
    """For the concept that the word usually stands for: the usual word, or else a cognate."""
    for concept, _, _ in sorted(concept_index(source).in_name(word, field), key=lambda c: c[2]):
        listed: tuple[Expression, ...] = getattr(vocabulary(target).get(concept), field, ())
        usual = [e.word for e in listed if not e.weak and " " not in e.word.lemma]
        if usual:
            return max(
                usual, key=lambda own: ratio(word, own.lemma.lower()) + 20 * (own is usual[0])
            )
    return None
