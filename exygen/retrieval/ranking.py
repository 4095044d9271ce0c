"""Choosing, among pairs with a similar question, those whose query is most like the one needed."""

from collections.abc import Sequence

from ...kg.pairs import Pair
from ...kg.terms import RDF_TYPE, XSD, Iri, Term
from ..catalogue import Catalogue
from ..question import Question
from ..tokens import canonical, constants
from ..wording import Cue, cues, wants_yes_or_no

_TELLING = set(Cue) - {Cue.EXTREME, Cue.COMPARISON, Cue.ORDER}


def best_pairs(
    question: Question, hits: Sequence[tuple[Pair, float]], catalogue: Catalogue, k: int
) -> list[Pair]:
    """The best first. Two that differ only in language or in what they name count as one."""
    ranking = _Ranking(question, catalogue)
    chosen: dict[tuple[object, ...], Pair] = {}
    for pair, _ in sorted(hits, key=lambda hit: -hit[1] - ranking.fit(hit[0])):
        parts = canonical(pair.sparql)
        chosen.setdefault(tuple(part for part in parts if not ranking.is_name(part)), pair)
        if len(chosen) == k:
            break
    return list(chosen.values())


class _Ranking:
    def __init__(self, question: Question, catalogue: Catalogue) -> None:
        self._question, self._catalogue = question, catalogue
        self._cues = cues(question.text, question.language, question.names()).keys() & _TELLING
        self._yes_no = bool(wants_yes_or_no(question.text, question.language))
        groups = question.alternatives("class", "property").values()
        self._terms = [{mention.term.value for mention in group} for group in groups]
        groups = question.alternatives("entity", "value").values()
        self._names = [
            {kind for mention in group[:2] for kind in self._kinds(mention.term)}
            for group in groups
        ]

    def fit(self, pair: Pair) -> float:
        """To be added to the cosine of the two questions."""
        terms = {term for _, term in constants(pair.sparql, self._catalogue.prefixes)}
        names = [self._kinds(term) for term in terms if self.is_name(term)]
        used = {term.value for term in terms if not self.is_name(term)} - {RDF_TYPE}
        language = pair.language or self._question.language
        differing = (cues(pair.question, language).keys() & _TELLING) ^ self._cues
        covered = sum(not group.isdisjoint(used) for group in self._terms)
        alike = sum(any(not kinds.isdisjoint(name) for name in names) for kinds in self._names)
        return (
            0.15 * covered
            - 0.03 * len(used.difference(*self._terms))
            + 0.15 * alike
            - 0.15 * abs(len(names) - len(self._names))
            - 0.2 * len(differing)
            - 0.3 * (bool(wants_yes_or_no(pair.question, language)) != self._yes_no)
            + 0.02 * (language == self._question.language)
            + 0.1 * (not pair.synthetic)
        )

    def is_name(self, part: object) -> bool:
        if isinstance(part, Iri):
            return part.value not in self._catalogue.vocabulary and not part.value.startswith(XSD)
        return isinstance(part, Term)

    def _kinds(self, term: Term) -> frozenset[str]:
        return self._catalogue.classes_of(term.value) if isinstance(term, Iri) else frozenset({""})
