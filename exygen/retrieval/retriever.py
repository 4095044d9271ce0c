"""The context of one question: the best of each source, within the model's budget."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from ...kg.sparql.prefixes import declare_prefixes
from ..grounding.catalogue import Catalogue
from ..grounding.question import Question
from ..method import SOURCES, Method
from ..profiling.shex import shapes
from .chunks import mask
from .indexes import Indexes
from .mentions import compact_shape, connecting_classes, mention_lines
from .ranking import best_pairs

# Texts by source, the best first. A pair is its question on one line, and then its query.
Context = dict[str, list[str]]

PAIR_CANDIDATES = 1000
MAX_SHAPE_CHARACTERS = 2000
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
        grounded = self.method.grounding
        context = {"mentions": mention_lines(question, self.catalogue)} if grounded else {}
        for source in self.sources(small=small):
            if source == "pairs":
                context[source] = self._pairs(question)
            elif source == "shex" and grounded:
                context[source] = self._shapes(question, small)
            else:
                context[source] = [fields["text"] for fields in self._search(source, question)]
        return context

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
        return [
            f"{' '.join(pair.question.split())}\n"
            + declare_prefixes(pair.sparql, self.catalogue.prefixes)
            for pair in pairs[:k]
        ]

    def _shapes(self, question: Question, small: bool) -> list[str]:
        connecting = connecting_classes(question, self.catalogue)
        found = [fields["class"] for fields in self._search("shex", question)]
        names = list(dict.fromkeys([*connecting, *found]))[: self.method.shex_k]
        first = {mention.property or mention.term.value for mention in question.mentions}
        if small:
            names = names[: min(max(len(connecting), 1), SMALL_SHAPES)]
            return [compact_shape(name, self.catalogue, first, 12) for name in names]
        whole = shapes(self.catalogue.profile)
        return [
            whole[name]
            if 0 < len(whole.get(name, "")) <= MAX_SHAPE_CHARACTERS
            else compact_shape(name, self.catalogue, first, 40)
            for name in names
        ]


def fitted(
    context: Mapping[str, list[str]], budget: int, cost: Callable[[str, str], int]
) -> Context:
    """The sources take turns, so that none crowds out the others; mentions and pairs go first."""
    ranked = [[(source, text) for text in texts] for source, texts in context.items()]
    items = [item for row in zip_longest(*ranked) for item in row if item]
    kept: Context = {source: [] for source in context}
    for source, text in sorted(items, key=lambda item: item[0] not in ("mentions", "pairs")):
        if (price := cost(source, text)) <= budget:
            kept[source].append(text)
            budget -= price
    return kept
