"""Tying the words that nothing else explains to the terms whose names are nearest."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ...kg.embedder import Embedder
from ...kg.rdf.terms import RDF_TYPE, Iri
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue
from ..grounding.operator_words import cues
from ..grounding.question import Found, Question
from .chunks import cosine

# The default embedder gives 0.77 to "river" and "lake", and 0.83 to "female" and "gender".
MIN_SIMILARITY = 0.85
MAX_REMEMBERED = 1000


@dataclass
class NearTerms:
    catalogue: Catalogue
    embedder: Embedder
    _found: dict[str, list[Found]] = field(default_factory=dict)

    def tie(self, question: Question) -> Question:
        """The question with a mention for each such word. `unknown` keeps those that got none."""
        loose = (*question.lacking, *question.unknown)
        found = {word: self._near(word) for word in loose if not _only_cues(word, question)}
        return replace(
            question,
            mentions=[*question.mentions, *(it for group in found.values() for it in group)],
            lacking=(),
            unknown=[word for word, group in found.items() if not group],
        )

    def _near(self, word: str) -> list[Found]:
        if (found := self._found.get(word)) is None:
            vector, classes = self.embedder.embed([word])[0], self.catalogue.profile.classes
            ranked = sorted(
                ((cosine(vector, v), iri) for iri, v in self._terms.items()), reverse=True
            )
            near = [
                iri
                for similarity, iri in ranked[:2]
                if similarity >= MIN_SIMILARITY
                or f" {fold(word)} " in f" {fold(self.catalogue.label(iri))} "
            ]
            found = [
                Found(word, Iri(iri), "class" if iri in classes else "property") for iri in near
            ]
            if len(self._found) >= MAX_REMEMBERED:
                self._found = {}
            self._found[word] = found
        return found

    @cached_property
    def _terms(self) -> dict[str, list[float]]:
        profile = self.catalogue.profile
        iris = sorted({*profile.classes, *profile.properties} - {RDF_TYPE})
        vectors = self.embedder.embed([self.catalogue.label(iri).lower() for iri in iris])
        return dict(zip(iris, vectors, strict=True))


def _only_cues(words: str, question: Question) -> bool:
    return all(cues(word, question.language) for word in words.split())
