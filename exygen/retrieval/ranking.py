"""Choosing, among pairs with a similar question, those whose query is most like the one needed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from ...kg.errors import QueryError
from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri, Term
from ...kg.sparql.editing import canonical, constants
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.sparql.tokens import Kind
from ..checks.operators import cues_of, numbers_asked, operators_of
from ..checks.patterns import Outline, outline_of
from ..checks.verdict import Verdict
from ..grounding.catalogue import Catalogue
from ..grounding.operator_words import Cue, wants_yes_or_no
from ..grounding.question import Question
from ..grounding.superlatives import with_limits
from .mentions import bridges, chosen_meanings

_RANKS = {Cue.GREATEST, Cue.LEAST}
_COMPARES = {Cue.MORE, Cue.LESS}
# Words for these are too common to tell that a question needs the operator.
_VAGUE = {Cue.COMPARISON, Cue.ORDER, Cue.EACH}
# What a query selects takes a parse to tell, so only these few more get one.
_RUNNERS_UP = 9


def best_pairs(
    question: Question, hits: Sequence[tuple[Pair, float]], catalogue: Catalogue, k: int
) -> list[Pair]:
    """The best first. Two that differ only in language or in what they name count as one."""
    ranking = _Ranking(question, catalogue)
    scores = {pair: nearness + ranking.fit(pair) for pair, nearness in hits}
    chosen: dict[tuple[object, ...], Pair] = {}
    for pair in sorted(scores, key=lambda pair: -scores[pair]):
        parts = canonical(pair.sparql)
        chosen.setdefault(tuple(part for part in parts if not ranking.is_name(part)), pair)
        if len(chosen) == k + _RUNNERS_UP:
            break
    return sorted(chosen.values(), key=lambda it: 0.3 * ranking.selects_other(it) - scores[it])[:k]


class _Ranking:
    def __init__(self, question: Question, catalogue: Catalogue) -> None:
        self._question, self._catalogue = question, catalogue
        self._operators = _broadly(cues_of(question).keys() - _VAGUE)
        head = question.head()
        self._asks_for_thing = bool(head) and not catalogue.is_numeric(head[0].term.value)
        if head and not self._asks_for_thing:
            self._operators.discard(Cue.COUNT)  # "how many people" asks for a stored number
        self._yes_no = bool(wants_yes_or_no(question.text, question.language))
        self._for_each = Cue.EACH in cues_of(question)
        self._has_number = bool(numbers_asked(question))
        groups = question.alternatives("class", "property").values()
        self._terms = [{mention.term.value for mention in group} for group in groups]
        likeliest = chosen_meanings(question, catalogue)
        self._terms += [{iri} for iri in bridges(likeliest, catalogue)]
        self._likeliest = {mention.term.value for mention in likeliest}
        self._names = [
            {kind for mention in group[:2] for kind in self._kinds(mention.term)}
            for group in question.alternatives("entity", "value").values()
            if not catalogue.is_scope(group[0].term)
        ]

    def fit(self, pair: Pair) -> float:
        """To be added to the cosine of the two questions."""
        outline = _short_outline(pair.sparql)
        terms = {term for _, term in constants(pair.sparql, self._catalogue.prefixes)}
        names = [self._kinds(term) for term in terms if self.is_name(term)]
        used = {term.value for term in terms if not self.is_name(term)} - {RDF_TYPE}
        covered = sum(not group.isdisjoint(used) for group in self._terms)
        spare = used.difference(*self._terms)
        alike = sum(any(not kinds.isdisjoint(name) for name in names) for kinds in self._names)
        return (
            0.2 * covered
            + 0.15 * len(used & self._likeliest)
            - 0.2 * len(spare - self._catalogue.profile.classes.keys())
            - 0.08 * len(spare)
            + 0.2 * alike
            - 0.25 * abs(len(names) - len(self._names))
            - 0.2 * len(_broadly(operators_of(outline)) ^ self._operators)
            - 0.25 * self._misfits(outline)
            - 0.002 * len(outline.tokens)
            + 0.02 * (pair.language == self._question.language)
            + 0.3 * (not pair.synthetic)
        )

    def selects_other(self, pair: Pair) -> bool:
        try:
            outline = outline_of(declare_prefixes(pair.sparql, self._catalogue.prefixes))
        except QueryError:
            return True
        return any(Verdict(outline, self._question, self._catalogue).wrong_answer())

    def _misfits(self, outline: Outline) -> int:
        """In how many ways the query's result has another form than the one asked for."""
        numbers = (token.text for token in outline.tokens if token.kind is Kind.NUMBER)
        head = takewhile(lambda key: key != "{", outline.keys)
        return (
            2 * (outline.uses("ASK") != self._yes_no)
            + (any(number != "1" for number in numbers) != self._has_number)
            + (self._asks_for_thing and not {"MAX", "MIN"}.isdisjoint(head))
            + ((len(set(outline.selected)) > 1) != self._for_each)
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
    outline = Outline(with_limits(sparql), form="")
    outline.form = "SELECT" if outline.keys[:1] == ["SELECT"] else ""
    return outline


def _broadly(operators: set[Cue]) -> set[Cue]:
    """The highest is more like the lowest than like no ranking at all."""
    broader = {Cue.EXTREME: _RANKS, Cue.COMPARISON: _COMPARES}
    return operators | {cue for cue, narrower in broader.items() if narrower & operators}
