"""The context of one question: the best of each source, within the model's budget."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from rapidfuzz import fuzz, process

from ...kg.pairs.loading import Pair
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue
from ..grounding.question import Question
from ..method import SOURCES, Method
from .chunks import mask
from .indexes import Indexes
from .mentions import compact_shape, connecting_classes
from .ranking import best_pairs

# Texts by source, the best first. A pair is its question on one line, and then its query.
Context = dict[str, list[str]]

PAIR_CANDIDATES = 1000
WORDED_PAIRS = 50
SMALL_SHAPES = 3


@dataclass(frozen=True)
class Retriever:
    catalogue: Catalogue
    indexes: Indexes
    method: Method

    def sources(self, *, small: bool) -> list[str]:
        """Statistics and loose triples cost a small model seconds, and lead it astray."""
        wanted = ("pairs", "shex") if small and self.method.grounding else SOURCES
        return [source for source in wanted if self.method.k(source)] or [
            source for source in SOURCES if self.method.k(source)
        ]

    def retrieve(self, question: Question, *, small: bool) -> Context:
        """For a small model, and for the plain method. Neither can do without its indexes."""
        context = {}
        for source in self.sources(small=small):
            if source == "pairs":
                context[source] = self._pairs(question)
            elif source == "shex" and self.method.grounding:
                context[source] = self._shapes(question)
            else:
                context[source] = [fields["text"] for fields in self._search(source, question)]
        return context

    def ready_chunks(self, source: str, question: Question) -> list[dict[str, str]]:
        return self._search(source, question) if self._is_ready(source) else []

    def ready_pairs(self, question: Question) -> list[str]:
        """Until their index is built, the given pairs are found by their words."""
        if self._is_ready("pairs"):
            return self._pairs(question)
        given = self.indexes.examples.pairs
        texts = [pair.question for pair in given]
        found = process.extract(
            question.text, texts, scorer=fuzz.token_sort_ratio, processor=fold, limit=WORDED_PAIRS
        )
        hits = [(given[at], score / 100) for _, score, at in found]
        pairs = best_pairs(question, hits, self.catalogue, self.method.pairs_k)
        return [pair_text(pair, self.catalogue) for pair in pairs]

    def _is_ready(self, source: str) -> bool:
        return self.method.patient or self.indexes.is_ready(source)

    def _search(self, source: str, question: Question) -> list[dict[str, str]]:
        index = self.indexes.index(source)
        vector = self.indexes.embedder.embed([question.text])[0]
        return [chunk.fields for chunk, _ in index.search(vector, self.method.k(source))]

    def _pairs(self, question: Question) -> list[str]:
        k, grounded = self.method.pairs_k, self.method.grounding
        text = mask(question.text, question.names()) if grounded else question.text
        vector = self.indexes.embedder.embed([text])[0]
        hits = self.indexes.nearest_pairs(vector, max(k, PAIR_CANDIDATES))
        pairs = best_pairs(question, hits, self.catalogue, k) if grounded else [p for p, _ in hits]
        return [pair_text(pair, self.catalogue) for pair in pairs[:k]]

    def _shapes(self, question: Question) -> list[str]:
        connecting = connecting_classes(question, self.catalogue)
        names = connecting or [fields["class"] for fields in self._search("shex", question)][:1]
        first = {mention.property or mention.term.value for mention in question.mentions}
        most = min(SMALL_SHAPES, self.method.shex_k)
        return [compact_shape(name, self.catalogue, first, 12) for name in names[:most]]


def pair_text(pair: Pair, catalogue: Catalogue) -> str:
    return f"{' '.join(pair.question.split())}\n{declare_prefixes(pair.sparql, catalogue.prefixes)}"


def fitted(
    context: Mapping[str, list[str]], budget: int, cost: Callable[[str, str], int]
) -> Context:
    """The sources take turns, so that none crowds out the others; pairs go first."""
    ranked = [[(source, text) for text in texts] for source, texts in context.items()]
    items = [item for row in zip_longest(*ranked) for item in row if item]
    kept: Context = {source: [] for source in context}
    for source, text in sorted(items, key=lambda item: item[0] != "pairs"):
        if (price := cost(source, text)) <= budget:
            kept[source].append(text)
            budget -= price
    return kept
