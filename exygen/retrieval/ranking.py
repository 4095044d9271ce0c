"""Choosing, among pairs with a similar question, those whose query is most like the one needed."""

from collections.abc import Sequence
from functools import lru_cache

from ...kg.pairs import Pair
from ...kg.terms import RDF_TYPE, XSD, Iri, Term
from ..catalogue import Catalogue
from ..checks.operators import cues_of, operators_of
from ..checks.patterns import Outline
from ..question import Question
from ..superlatives import with_limits
from ..tokens import canonical, constants
from ..wording import Cue, wants_yes_or_no

_RANKS = {Cue.GREATEST, Cue.LEAST}
_COMPARES = {Cue.MORE, Cue.LESS}
# Words for these are too common to tell that a question needs the operator.
_VAGUE = {Cue.COMPARISON, Cue.ORDER}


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
        self._operators = _broadly(cues_of(question).keys() - _VAGUE)
        head = question.head()
        if head and catalogue.is_numeric(head[0].term.value):
            self._operators.discard(Cue.COUNT)  # "how many people" asks for a stored number
        self._yes_no = bool(wants_yes_or_no(question.text, question.language))
        groups = question.alternatives("class", "property").values()
        self._terms = [{mention.term.value for mention in group} for group in groups]
        self._names = [
            {kind for mention in group[:2] for kind in self._kinds(mention.term)}
            for group in question.alternatives("entity", "value").values()
            if not catalogue.is_scope(group[0].term)
        ]

    def fit(self, pair: Pair) -> float:
        """To be added to the cosine of the two questions."""
        terms = {term for _, term in constants(pair.sparql, self._catalogue.prefixes)}
        names = [self._kinds(term) for term in terms if self.is_name(term)]
        used = {term.value for term in terms if not self.is_name(term)} - {RDF_TYPE}
        outline = _short_outline(pair.sparql)
        covered = sum(not group.isdisjoint(used) for group in self._terms)
        alike = sum(any(not kinds.isdisjoint(name) for name in names) for kinds in self._names)
        return (
            0.2 * covered
            - 0.08 * len(used.difference(*self._terms))
            + 0.15 * alike
            - 0.15 * abs(len(names) - len(self._names))
            - 0.15 * len(_broadly(operators_of(outline)) ^ self._operators)
            - 0.3 * (outline.uses("ASK") != self._yes_no)
            - 0.002 * len(outline.tokens)
            + 0.02 * (pair.language == self._question.language)
            + 0.3 * (not pair.synthetic)
        )

    def is_name(self, part: object) -> bool:
        if isinstance(part, Iri):
            return part.value not in self._catalogue.vocabulary and not part.value.startswith(XSD)
        return isinstance(part, Term)

    def _kinds(self, term: Term) -> frozenset[str]:
        return self._catalogue.classes_of(term.value) if isinstance(term, Iri) else frozenset({""})


@lru_cache(maxsize=4096)
def _short_outline(sparql: str) -> Outline:
    """Without its patterns, which would take a parse."""
    return Outline(with_limits(sparql), form="")


def _broadly(operators: set[Cue]) -> set[Cue]:
    """The highest is more like the lowest than like no ranking at all."""
    broader = {Cue.EXTREME: _RANKS, Cue.COMPARISON: _COMPARES}
    return operators | {cue for cue, narrower in broader.items() if narrower & operators}
