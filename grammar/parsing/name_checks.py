"""Whether some words of a sentence can really be a name that the index matched them with."""

from dataclasses import dataclass

from ...kg.names.matches import Match, MatchKind
from ...kg.rdf.local_names import readable_name
from ...kg.support.folding import fold
from ..composition.world import World
from ..costs import feature
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.entry import Frame
from ..language.inflection import inflector
from ..language.pack import LANGUAGES, Pack, pack
from ..language.tokens import Token

Span = tuple[int, int]


@dataclass
class Sentence:
    text: str
    tokens: list[Token]
    # For each token: whether a function word covers it, and whether any word of the grammar does.
    functional: list[bool]
    known: list[bool]
    quoted: set[Span]

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def key(self, start: int, end: int) -> str:
        return " ".join(token.key for token in self.tokens[start:end] if token.key)


class NameChecks:
    def __init__(self, world: World, own: Pack, sentence: Sentence) -> None:
        self._world, self._pack, self._sentence = world, own, sentence

    def is_false_friend(self, span: Span, match: Match) -> bool:
        """Whether a common word only looks like the name, which is a code or a foreign label."""
        typed, world, language = self._sentence.words(*span), self._world, self._pack.language
        evoked = concept_index(language).evoked(typed)
        if not evoked or any(e.concept.startswith(INDIVIDUALS) for e in evoked):
            return False
        if len(match.name) < 3:
            return fold(match.name) != fold(typed)
        if match.property or match.kind is not MatchKind.LABEL or world.schema.is_sprawling:
            return False
        iri = match.term.value
        spelled = {c for c in LANGUAGES if world.names.labels([iri], c)[iri] == match.name}
        return bool(spelled) and spelled.isdisjoint((language, world.kinds.language, LANGUAGES[0]))

    def doubt(self, span: Span, match: Match) -> float:
        """A country's noun may stand for a value such as "French", but hardly for the language."""
        evoked = concept_index(self._pack.language).evoked(self._sentence.words(*span))
        if match.property or not evoked or any(e.concept.startswith("language_") for e in evoked):
            return 0.0
        named = concept_index(self._world.kinds.language).evoked(match.name)
        is_noun = all(e.field == "nouns" for e in evoked)
        is_language = any(e.concept.startswith("language_") for e in named)
        return feature("unexplained.name", is_noun and is_language)

    def case_cost(self, span: Span, match: Match) -> float:
        """A short code such as "IT" is not the word "it"."""
        typed = self._sentence.words(*span)
        if len(typed) > 3 or not match.name.isupper() or typed.isupper():
            return 0.0
        return feature("name.code_in_lower_case") + feature(
            "name.code_among_capitals", not self._sentence.text.islower()
        )

    def is_plural(self, typed: str, match: Match) -> bool:
        """The "Brazilians" are not Brazil, but those of whom it is said."""
        language, key = self._pack.language, fold(typed)
        if key == fold(match.name) or match.kind in (
            MatchKind.PART,
            MatchKind.ACRONYM,
            MatchKind.TYPO,
        ):
            return False
        index, lemmas = (
            concept_index(language),
            inflector(language).lemmas(typed.lower(), Frame.CLASS_NOUN),
        )
        if evoked := index.evoked(typed):
            fields = {e.field for e in evoked}
            return fields == {"owners"} or bool(
                fields & {"nouns", "owners"} and not index.has_lemma(typed)
            )
        # "Floridas" is a genitive.
        if self._world.schema.of_entity(match.classes) & self._world.kinds.places:
            return False
        return fold(match.name) in map(fold, lemmas) or (
            typed.islower() and key[:-1] == fold(match.name)
        )

    def is_short_name(self, key: str, typed: str, match: Match) -> bool:
        """Whether people would call the thing by these of its words."""
        if match.kind is MatchKind.ACRONYM:
            return typed.isupper() or self._sentence.text.islower()
        words = fold(match.name.split("(")[0]).split()
        if " " in key or match.similarity >= 0.5 or any(map(str.isdigit, key)):
            return True
        if self.rest_names_class(key, match):
            return True
        if match.property:
            return len(key) > 5 and len(words) > 6
        is_person = self._world.schema.of_entity(match.classes) & (
            self._world.kinds.persons | self._world.schema.untyped
        )
        return bool(is_person) and key in (words[:1] + words[-2:])

    def rest_names_class(self, key: str, match: Match) -> bool:
        """The "Faculty of Law" is the faculty called "law"."""
        # With no class, the property that points to it tells what it is: "Vegan Diet".
        kinds = match.classes or (
            self._world.names.links(match.term.value).incoming if not match.property else ()
        )
        said = {*key.split(), *(word for iri in kinds for word in fold(readable_name(iri)).split())}
        rest = (word for word in fold(match.name).split() if word not in said)
        return all(any(word in pack(code).function_words for code in LANGUAGES) for word in rest)
