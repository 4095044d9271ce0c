"""The messages for a small model, and those of the plain method for any model."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri, Term
from ...kg.sparql.editing import constants
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue
from ..grounding.operator_words import wants_yes_or_no
from ..grounding.question import Failures, Question
from ..models.model import Message
from ..retrieval.mentions import bridges, candidates, chosen_meanings
from ..retrieval.retriever import Context
from .notation import Notation
from .templates import as_data, prefix_lines, render

MAX_FAILURE_CHARACTERS = 2000


@dataclass(frozen=True)
class Prompt:
    question: Question
    catalogue: Catalogue
    small: bool
    # Without it, the prompt is the paper's: retrieved texts as they are, and the question.
    grounded: bool

    def notation(self) -> Notation:
        if not self.grounded:
            return Notation(self.catalogue)
        mentioned = [mention.term for mention in candidates(self.question, "entity", "value")]
        earlier = [term for pair in self.question.history for term in self._named(pair)]
        entities = (term.value for term in (*mentioned, *earlier) if isinstance(term, Iri))
        return Notation(self.catalogue, entities)

    def forms(self) -> list[str]:
        """The forms of query that the reply is held to, which keeps a small model from chatting."""
        if not self.grounded:
            return []
        wanted = wants_yes_or_no(self.question.text, self.question.language)
        return {True: ["ASK"], False: ["SELECT"], None: ["SELECT", "ASK"]}[wanted]

    def messages(self, context: Context, failures: Failures) -> list[Message]:
        notation = self.notation()
        best = [_pair(text) for text in context.get("pairs", [])[:1]]
        example = {term for pair in best for _, term in constants(pair.sparql)}
        messages = [Message(role="system", content=self._system(context, example))]
        # The best example comes last, where a small model looks first.
        for text in reversed(context.get("pairs", [])) if self.grounded else ():
            messages += self._exchange(_pair(text))
        for pair in self.question.history:
            messages += self._exchange(pair, notation)
        asked = self._asked(notation, example)
        messages.append(Message(role="user", content=asked))
        for failure in failures:
            query = notation.for_model(failure["sparql"]) if self.grounded else failure["sparql"]
            error = as_data(notation.in_text(failure["error"] or "")[:MAX_FAILURE_CHARACTERS])
            retry = render("retry", error=error, small=self.small, question=asked)
            messages.append(
                Message(role="assistant", content=query[:MAX_FAILURE_CHARACTERS] or "-")
            )
            messages.append(Message(role="user", content=retry))
        return messages

    def as_shown(self, source: str, text: str) -> str:
        """What a retrieved text adds to the prompt."""
        if not self.grounded:
            return text
        if source == "pairs":
            return "\n".join(message["content"] for message in self._exchange(_pair(text)))
        return text

    def _system(self, context: Context, example: set[Term]) -> str:
        variant = "-small" if self.grounded else "-plain"
        shown = {
            source: [self.as_shown(source, t) for t in texts] for source, texts in context.items()
        }
        if variant == "-small":
            shown["pairs"] = []
            # Shapes take a quarter of its time, and add nothing to an example with every term.
            words = self.question.alternatives("class", "property").values()
            if words and all(any(it.term in example for it in group) for group in words):
                shown["shex"] = []
        else:
            texts = [text for group in shown.values() for text in group]
            shown["prefixes"] = prefix_lines(texts, self.catalogue.prefixes)
        shown = {source: list(map(as_data, texts)) for source, texts in shown.items()}
        parts = [render(f"instructions{variant}")]
        return "\n".join(parts + [render("context", context=shown)] * any(shown.values()))

    def _asked(self, notation: Notation, example: set[Term]) -> str:
        question, terms = self.question, []
        if self.grounded:
            mentions = chosen_meanings(question, self.catalogue, example)
            terms = [self._term(Iri(iri), notation) for iri in bridges(mentions, self.catalogue)]
            terms += [self._term(m.term, notation, m.property) for m in mentions]
        return render(
            "question",
            text=as_data(" ".join(question.text.split())),
            terms=list(dict.fromkeys(terms)),
            follow_up=bool(question.history),
        )

    def _exchange(self, pair: Pair, notation: Notation | None = None) -> list[Message]:
        terms: list[str] = []
        named = list(self._named(pair)) if self.grounded else []
        entities = (term.value for term in named if isinstance(term, Iri))
        notation = notation or Notation(self.catalogue, entities)
        if self.grounded:
            used = (term for _, term in constants(pair.sparql) if isinstance(term, Iri))
            vocabulary = [t for t in used if t.value in self.catalogue.vocabulary - {RDF_TYPE}]
            terms = [self._term(term, notation) for term in dict.fromkeys([*vocabulary, *named])]
        asked = render("question", text=as_data(pair.question), terms=terms)
        query = notation.for_model(pair.sparql) if self.grounded else pair.sparql
        return [
            Message(role="user", content=asked),
            Message(role="assistant", content=as_data(query)),
        ]

    def _named(self, pair: Pair) -> Iterator[Term]:
        """The entities and values of a pair's query."""
        for _, term in constants(pair.sparql):
            if isinstance(term, Iri):
                if term.value not in self.catalogue.vocabulary and not term.value.startswith(XSD):
                    yield term
            elif fold(term.value) in fold(pair.question):
                yield term

    def _term(self, term: Term, notation: Notation, holder: str | None = None) -> str:
        catalogue = self.catalogue
        if not isinstance(term, Iri):
            return as_data((f"{catalogue.short(holder)} " if holder else "") + notation.name(term))
        if term.value in catalogue.vocabulary:
            return as_data(catalogue.explained(term.value))
        kinds = catalogue.narrowest(catalogue.names.entity(term.value).classes)[:1]
        return notation.name(term) + "".join(f" ({catalogue.short(kind)})" for kind in kinds)


def _pair(text: str) -> Pair:
    question, _, sparql = text.partition("\n")
    return Pair(question, sparql)
