"""A capable model's context for one question, from what is ready now."""

from dataclasses import dataclass

from ..grounding.catalogue import Catalogue
from ..grounding.question import Question
from .named_things import name_texts, with_more_names
from .retriever import Context, Retriever, pair_text
from .samples import Samples
from .schema_context import SchemaContext

MAX_READINGS = 3


@dataclass(frozen=True)
class Briefing:
    catalogue: Catalogue
    retriever: Retriever
    samples: Samples

    def context(self, question: Question, characters: int) -> Context:
        """The shapes get what the other sources leave, and those have a share each."""
        method, retriever = self.retriever.method, self.retriever
        question = with_more_names(question, self.catalogue)
        readings = [pair_text(it, self.catalogue) for it in question.readings[:MAX_READINGS]]
        nearest = retriever.ready_chunks("shex", question) if method.shex_k else []
        schema = SchemaContext(
            question, self.catalogue, self.samples, [it["class"] for it in nearest]
        )
        context = {
            "mentions": _within(name_texts(question, schema.describer), characters // 4),
            "readings": _within(readings, characters // 8),
        }
        if method.pairs_k:
            context["pairs"] = _within(retriever.ready_pairs(question), characters // 5)
        if method.shex_k:
            context["paths"] = _within(schema.paths(), characters // 6)
            context["shex"] = schema.texts(characters - _size(context), method.shex_k)
        # VoID's counts are part of the shapes, so it is shown only in their place.
        for source in ("triples",) if method.shex_k else ("void", "triples"):
            if method.k(source):
                texts = [it["text"] for it in retriever.ready_chunks(source, question)]
                room = (characters - _size(context)) // (2 if source == "void" else 1)
                context[source] = _within(texts, room)
        return context


def _size(context: Context) -> int:
    return sum(len(text) for texts in context.values() for text in texts)


def _within(texts: list[str], characters: int) -> list[str]:
    kept = []
    for text in texts:
        if len(text) <= characters:
            kept.append(text)
            characters -= len(text)
    return kept
