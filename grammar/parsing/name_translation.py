"""Names in other languages, through the general vocabulary."""

from collections.abc import Iterator
from functools import cache

from ...kg.support.folding import fold
from ..costs import feature
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.entry import Form, Frame, Word
from ..language.inflection import inflector
from ..language.pack import LANGUAGES, pack
from ..language.vocabulary import vocabulary


def translations(concept: str, *languages: str) -> Iterator[tuple[str, float]]:
    """A graph labelled in English holds "Physik" as "Physics", and "French" as "France"."""
    for other in dict.fromkeys((LANGUAGES[0], *languages)):
        if words := vocabulary(other).get(concept):
            for expressions, cost in (
                (words.nouns, feature("name.translated")),
                (words.adjectives, feature("name.translated_adjective")),
            ):
                for position, expression in enumerate(expressions):
                    if not expression.weak:
                        yield (
                            fold(expression.word.lemma),
                            cost + feature("name.later_translation", position),
                        )
            # A category is often named in the plural.
            for noun in () if concept.startswith(INDIVIDUALS) else words.nouns[:2]:
                forms = inflector(other).forms(noun.word, Frame.CLASS_NOUN)
                yield from (
                    (fold(form), feature("name.translated_plural"))
                    for form in forms.get(Form.PLURAL, ())[:1]
                )


def with_plurals(nouns: list[str], language: str) -> list[str]:
    forms = (inflector(language).forms(Word(noun), Frame.CLASS_NOUN) for noun in nouns)
    return [*nouns, *(plural for found in forms for plural in found.get(Form.PLURAL, ()))]


def in_english(word: str, language: str) -> str | None:
    """The usual English noun for a word that is an ordinary noun."""
    for evoked in concept_index(language).evoked(word):
        if evoked.field == "nouns" and not evoked.weak:
            nouns = vocabulary(LANGUAGES[0])[evoked.concept].nouns
            return fold(nouns[0].word.lemma) if nouns else None
    return None


@cache
def individuals(language: str) -> dict[str, str]:
    """The concept of each country, language and town, by its name."""
    concepts = (c for c in vocabulary(language).values() if c.id.startswith(INDIVIDUALS))
    return {fold(noun.word.lemma): concept.id for concept in concepts for noun in concept.nouns}


def content_words(name: str) -> set[str]:
    english = pack(LANGUAGES[0])
    return {word for word in fold(name).split() if word not in english.function_words}
