"""The pairs that people vouched for, and the questions that they answer."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ...kg.names.matches import Names
from ...kg.pairs.loading import Pair
from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import Iri
from ...kg.sparql.editing import canonical, constants, edited, term_tokens
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.stores.graph import Graph
from ...kg.support.languages import LANGUAGES
from .pinning import pinned
from .possessives import without_possessive
from .substitution import Substitution
from .template import Template, fillings, template_of
from .words import keys_of

# A question with several gaps side by side can be cut in very many ways.
MAX_FILLINGS = 50

Frame = tuple[str, tuple[str | None, ...]]


@dataclass(frozen=True, slots=True)
class Reuse:
    sparql: str
    pair: Pair
    # The pair's words, and the question's words that took their place.
    replaced: tuple[tuple[str, str], ...] = ()
    # For a follow-up, the whole question that it stands for.
    question: str | None = None


class Examples:
    """Of two pairs with one question the later wins. Synthetic pairs only ever guide a model."""

    def __init__(self, pairs: Iterable[Pair], graph: Graph, names: Names, profile: Profile) -> None:
        self._graph, self._names, self._profile = graph, names, profile
        self._substitution = Substitution(names, profile)
        self._lock = threading.Lock()
        self._pairs = {pair.question: pair for pair in pairs}
        self._by_words: dict[tuple[str, ...], Pair] | None = None
        self._frames: dict[Frame, dict[tuple[object, ...], list[Template]]] | None = None

    @property
    def pairs(self) -> list[Pair]:
        with self._lock:
            return list(self._pairs.values())

    def add(self, pair: Pair) -> None:
        self.remove(pair.question)
        with self._lock:
            self._pairs[pair.question] = pair
            self._by_words = self._frames = None

    def remove(self, question: str) -> None:
        keys = keys_of(question)
        with self._lock:
            self._pairs = {text: p for text, p in self._pairs.items() if keys_of(text) != keys}
            self._by_words = self._frames = None

    def exact(self, question: str) -> Reuse | None:
        """The pair with this question, but for case, accents and punctuation."""
        with self._lock:
            if self._by_words is None:
                self._by_words = {keys_of(pair.question): pair for pair in self._curated()}
            pair = self._pairs.get(question.strip())
            if pair is None or pair.synthetic:
                pair = self._by_words.get(keys_of(question) or ("",))
        return Reuse(pinned(self._declared(pair).sparql, self._graph), pair) if pair else None

    def reworded(self, question: str) -> Reuse | None:
        """A pair's query with other entities or values, if all that fit give the same query."""
        found = {
            canonical(reuse.sparql): reuse
            for wording, texts, queries in self._fitting(question)
            for templates in queries
            for reuse in islice(self._filled(templates, texts, wording), 1)
        }
        if len(found) != 1:
            return None
        reuse = found.popitem()[1]
        return replace(reuse, sparql=pinned(reuse.sparql, self._graph))

    def continued(self, question: str, words: str) -> Reuse | None:
        """A question that a pair has answered, with `words` in the one gap that they fit."""
        questions = {
            question.replace(text, words)
            for _, texts, _ in self._fitting(question)
            for text in texts
            if question.count(text) == 1
        }
        found = {
            canonical(reuse.sparql): replace(reuse, question=new)
            for new in sorted(questions)
            if (reuse := self.exact(new) or self.reworded(new))
        }
        return found.popitem()[1] if len(found) == 1 else None

    def _fitting(self, question: str) -> Iterator[tuple[str, list[str], list[list[Template]]]]:
        """Each wording that fits a frame, with the text in each gap and the frame's templates."""
        frames = self._templates()
        for language in {language for language, _ in frames}:
            wordings = [question, *without_possessive(question, language)]
            present = {key for wording in wordings for key in keys_of(wording)}
            for (spoken, frame), queries in frames.items():
                if spoken == language and present.issuperset(filter(None, frame)):
                    for wording in wordings:
                        for texts in islice(fillings(frame, language, wording), MAX_FILLINGS):
                            yield wording, texts, list(queries.values())

    def _filled(
        self, templates: list[Template], texts: list[str], question: str
    ) -> Iterator[Reuse]:
        # The templates differ only in what filled their gaps, so a few of them stand for all.
        for template in templates[-5:]:
            sparql = template.pair.sparql
            filled = list(zip(template.gaps, texts, strict=True))
            edits = [self._substitution.edits(sparql, gap, text, question) for gap, text in filled]
            if None not in edits:
                yield Reuse(
                    edited(sparql, (edit for group in edits for edit in group or ())),
                    template.pair,
                    tuple((gap.words, text) for gap, text in filled if gap.words != text),
                )

    def _templates(self) -> dict[Frame, dict[tuple[object, ...], list[Template]]]:
        with self._lock:
            if self._frames is None:
                frames: dict[Frame, dict[tuple[object, ...], list[Template]]] = {}
                for template in self._made_templates():
                    if any(template.frame):
                        queries = frames.setdefault((template.language, template.frame), {})
                        queries.setdefault(_skeleton(template), []).append(template)
                self._frames = frames
            return self._frames

    def _made_templates(self) -> Iterator[Template]:
        pairs = [self._declared(pair) for pair in self._curated()]
        vocabulary = self._profile.classes.keys() | self._profile.properties.keys()
        for language in LANGUAGES:
            spoken = [pair for pair in pairs if pair.language in (language, None)]
            terms = {term for pair in spoken for _, term in constants(pair.sparql)}
            entities = {term.value for term in terms if isinstance(term, Iri)} - vocabulary
            labels = self._names.labels(entities, language) if entities else {}
            for pair in spoken:
                yield template_of(pair, language, labels)
                for wording in without_possessive(pair.question, language):
                    template = template_of(pair, language, labels, wording)
                    if _has_owner_in_gap(template, pair.question):
                        yield template

    def _curated(self) -> Iterator[Pair]:
        return (pair for pair in self._pairs.values() if not pair.synthetic)

    def _declared(self, pair: Pair) -> Pair:
        """Published pairs often count on prefixes that their endpoint predefines."""
        return replace(pair, sparql=declare_prefixes(pair.sparql, self._profile.prefixes))


def _has_owner_in_gap(template: Template, question: str) -> bool:
    """Whether a gap's words bore the possessive ending, as "Peru" does in "Peru's capital"."""
    endings = ("'", "’", "s")
    return any(gap.words + ending in question for gap in template.gaps for ending in endings)


def _skeleton(template: Template) -> tuple[object, ...]:
    """The query without what fills its gaps."""
    sparql = template.pair.sparql
    gaps = {token.start: at for at, gap in enumerate(template.gaps) for token, _ in gap.places}
    return tuple(gaps.get(token.start, token.text) for token in term_tokens(sparql))
