"""The model route, as the steps that an agent's graph calls in turn."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...kg.embedder import Embedder
from ...kg.pairs.loading import Pair
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri
from ...kg.sparql.editing import constants
from ...kg.stores.graph import Result
from ...kg.view.view import VIEW
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.question import Failures, Question
from ..method import Method
from ..models.model import (
    CutReplyError,
    LanguageModel,
    PromptTooLongError,
    Reply,
    ToolsRefusedError,
)
from ..repair.extraction import DECLINE, extract_query
from ..repair.terms import TermRepair
from ..retrieval.briefing import Briefing
from ..retrieval.chunks import Triple
from ..retrieval.indexes import Indexes
from ..retrieval.lookups import LookUps
from ..retrieval.retriever import Context, Retriever, fitted
from ..retrieval.samples import Samples
from ..retrieval.senses import with_fitting_first
from ..reuse.examples import Examples
from .capable_prompt import CapablePrompt
from .notation import Notation
from .prompt import Prompt
from .tools import LookUp, are_used_up, run, tools, written_calls
from .vetting import Draft, Vetting, found_nothing

# Tokens of context. A small model reads slowly, and does no better with more.
SMALL_BUDGET = 700
PLAIN_BUDGET = 12_000
# Characters of context for a capable model, which can look up the rest.
CAPABLE_BUDGET = 15_000


class ModelRoute:
    def __init__(
        self,
        catalogue: Catalogue,
        embedder: Embedder,
        model: LanguageModel,
        examples: Examples,
        folder: Path,
        synthetic: Callable[[], Sequence[Pair]] = list,
        method: Method | None = None,
        chroma_url: str | None = None,
        triples: Callable[[], Sequence[Triple]] = list,
        graph_version: str = "",
        synthetic_version: str = "",
    ) -> None:
        """`synthetic` and `triples` are called only to build an index, again for a new version."""
        self.model, self.method = model, method or Method()
        self._catalogue, self._samples = catalogue, Samples(catalogue)
        self._terms = TermRepair(catalogue)
        place, versions = chroma_url or folder, (graph_version, synthetic_version)
        self._indexes = Indexes(
            catalogue, embedder, examples, synthetic, triples, place, self.method, *versions
        )
        self._retriever = Retriever(catalogue, self._indexes, self.method)
        self._takes_tools = True

    def prepare(self) -> None:
        """Build the indexes now."""
        for source in self._retriever.sources(small=False):
            self._indexes.index(source)

    def is_prepared(self) -> bool:
        """Whether a small model's indexes are built. If not, that starts in the background."""
        ready = [self._indexes.is_ready(it) for it in self._retriever.sources(small=True)]
        return all(ready)

    def close(self) -> None:
        """Stop building indexes. What is done stays, and the next process goes on from there."""
        self._indexes.close()

    def retrieve(self, question: Question) -> Context:
        # The other half is for the instructions, look-ups, retries and the reply.
        room = self.model.context_size // 2
        if self._is_capable:
            briefing = Briefing(self._catalogue, self._retriever, self._samples)
            return briefing.context(question, min(CAPABLE_BUDGET, 3 * room))
        question = self._tied(question)
        if self._hopeless(question):
            return {}
        prompt = self._prompt(question)
        context = self._retriever.retrieve(question, small=prompt.small)
        budget = min(SMALL_BUDGET if prompt.small else PLAIN_BUDGET, room)
        count = self.model.count_tokens
        return fitted(context, budget, lambda source, text: count(prompt.as_shown(source, text)))

    def generate(
        self,
        question: Question,
        context: Context,
        failures: Failures = (),
        look_ups: Sequence[LookUp] = (),
    ) -> Reply:
        while True:
            try:
                if self._is_capable:
                    return self._converse(question, context, failures, list(look_ups))
                return self._complete(self._tied(question), context, failures)
            except PromptTooLongError:
                if not any(context.values()):
                    raise
                context = {source: texts[: len(texts) // 2] for source, texts in context.items()}

    def may_look_up(self, reply: Reply, earlier: Sequence[LookUp]) -> bool:
        return bool(reply.calls) and not reply.cut and not are_used_up(list(earlier))

    def look_up(
        self, question: Question, reply: Reply, failures: Failures, earlier: Sequence[LookUp]
    ) -> list[LookUp]:
        """The earlier look-ups, and those that the reply asks for, as far as the limits allow."""
        done, asked = list(earlier), LookUps(self._catalogue, self._samples, question.spoken)
        number = earlier[-1].round + 1 if earlier else 0
        for call in reply.calls:
            started = time.monotonic()
            result = run(call, asked)
            done.append(LookUp(call, result, time.monotonic() - started, number, len(failures)))
            if are_used_up([replace(it, round=0) for it in done]):
                break
        return done

    def repair(self, question: Question, reply: Reply, failures: Failures = ()) -> Draft:
        question = self._tied(question)
        if self._hopeless(question):
            words = ", ".join(map(quoted, question.unknown or [question.text]))
            return Draft(DECLINE, f"A small model is not asked to guess at {words}.", final=True)
        return self._vetting(question).draft(reply, failures)

    def review(
        self, question: Question, sparql: str, result: Result, failures: Failures = ()
    ) -> str | None:
        return self._vetting(question).review(sparql, result, failures)

    def has_tries_left(self, failures: Failures) -> bool:
        """A capable model's second look at an empty result is no try."""
        spared = not self.model.small and any(map(found_nothing, failures))
        return len(failures) - spared < self.method.tries

    def terms(self, sparql: str) -> list[str]:
        """The classes, properties and entities that a query uses."""
        iris = (term.value for _, term in constants(sparql) if isinstance(term, Iri))
        return [iri for iri in dict.fromkeys(iris) if iri != RDF_TYPE and not iri.startswith(XSD)]

    @property
    def _is_capable(self) -> bool:
        """Without grounding, every model gets the paper's prompt."""
        return self.method.grounding and not self.model.small

    def _converse(
        self, question: Question, context: Context, failures: Failures, look_ups: list[LookUp]
    ) -> Reply:
        offered = self.method.look_ups

        def ask(*, native: bool) -> Reply:
            prompt = CapablePrompt(question, self._catalogue, offered, native)
            messages = prompt.messages(context, failures, look_ups)
            return self.model.converse(messages, tools() if offered and native else ())

        try:
            reply = ask(native=self._takes_tools)
        except ToolsRefusedError:
            reply = ask(native=False)
            self._takes_tools = False
        written = list(written_calls(reply.text))
        if not offered or (not written and not reply.calls and extract_query(reply.text)):
            return replace(reply, calls=())
        return replace(reply, calls=reply.calls or written)

    def _complete(self, question: Question, context: Context, failures: Failures) -> Reply:
        if self._hopeless(question):
            return Reply(DECLINE)
        prompt = self._prompt(question)
        try:
            return Reply(self.model.complete(prompt.messages(context, failures), prompt.forms()))
        except CutReplyError as error:
            return Reply(error.reply, cut=True)

    def _tied(self, question: Question) -> Question:
        if not self.model.small:
            return question
        # It could not write the path that a term of the view stands for.
        derived = [it for it in question.mentions if it.term.value.startswith(VIEW)]
        mentions = [it for it in question.mentions if it not in derived]
        unplaced = {it.words for it in derived} - {it.words for it in mentions}
        question = replace(question, mentions=mentions, unknown=[*question.unknown, *unplaced])
        return with_fitting_first(question, self._catalogue) if self.method.grounding else question

    def _hopeless(self, question: Question) -> bool:
        """A small model drops a word that it cannot place, so no query of its could be shown."""
        unplaced = question.unknown or not (question.mentions or question.history)
        return bool(unplaced) and self.method.checks and self.model.small

    def _prompt(self, question: Question) -> Prompt:
        return Prompt(question, self._catalogue, self.model.small, self.method.grounding)

    def _vetting(self, question: Question) -> Vetting:
        small = self.model.small
        notation = self._prompt(question).notation() if small else Notation(self._catalogue)
        return Vetting(question, self._catalogue, notation, self._terms, self.method, small)
