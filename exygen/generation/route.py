"""The model route, as the steps that an agent's graph calls in turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ...kg.embedder import Embedder
from ...kg.errors import QueryError
from ...kg.names.matches import Names
from ...kg.pairs.loading import Pair
from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import RDF_TYPE, XSD, Iri
from ...kg.sparql.editing import canonical, constants
from ...kg.stores.graph import Graph, Result
from ..checks.emptiness import NO_ROWS, why_empty
from ..checks.patterns import Outline, outline_of
from ..checks.schema import schema_faults
from ..checks.structure import structure_faults
from ..checks.verdict import Verdict
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.question import Failures, Question
from ..method import Method
from ..models.model import CutReplyError, LanguageModel, PromptTooLongError
from ..repair.dialect import mend_dialect
from ..repair.extraction import DECLINE, declines, extract_query
from ..repair.refitting import with_namesakes, with_one_reversed
from ..repair.terms import TermRepair
from ..retrieval.chunks import Triple
from ..retrieval.indexes import Indexes
from ..retrieval.near_terms import NearTerms
from ..retrieval.retriever import Context, Retriever, fitted
from ..retrieval.senses import with_fitting_first
from ..reuse.examples import Examples
from .prompt import Prompt

# Tokens of context. A small model reads slowly, and does no better with more.
SMALL_BUDGET = 700
LARGE_BUDGET = 12_000
MAX_FAULTS = 2
# Ends a reply that ran into its limit: what stands before may parse, and lack a condition.
_CUT = "\n[cut off]"


@dataclass(frozen=True)
class Draft:
    """A query that is ready to run if it has no fault. `final`: another try would be in vain."""

    sparql: str | None
    fault: str | None = None
    final: bool = False


class ModelRoute:
    def __init__(
        self,
        graph: Graph,
        names: Names,
        profile: Profile,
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
        self._catalogue = Catalogue(graph, names, profile)
        self._near_terms = NearTerms(self._catalogue, embedder)
        self._terms = TermRepair(self._catalogue)
        place, versions = chroma_url or folder, (graph_version, synthetic_version)
        self._indexes = Indexes(
            self._catalogue, embedder, examples, synthetic, triples, place, self.method, *versions
        )
        self._retriever = Retriever(self._catalogue, self._indexes, self.method)

    def prepare(self) -> None:
        """Build the indexes now."""
        for source in self._retriever.sources(small=False):
            self._indexes.index(source)

    def retrieve(self, question: Question) -> Context:
        question = self._tied(question)
        if self._hopeless(question):
            return {}
        prompt = self._prompt(question)
        context = self._retriever.retrieve(question, small=prompt.small)
        # The other half is for the instructions, the retries and the reply.
        budget = min(SMALL_BUDGET if prompt.small else LARGE_BUDGET, self.model.context_size // 2)
        count = self.model.count_tokens
        return fitted(context, budget, lambda source, text: count(prompt.as_shown(source, text)))

    def generate(self, question: Question, context: Context, failures: Failures = ()) -> str:
        question = self._tied(question)
        if self._hopeless(question):
            return DECLINE
        prompt = self._prompt(question)
        while True:
            try:
                return self.model.complete(prompt.messages(context, failures), prompt.forms())
            except CutReplyError as error:
                return error.reply + _CUT
            except PromptTooLongError:
                if not any(context.values()):
                    raise
                context = {source: texts[: len(texts) // 2] for source, texts in context.items()}

    def repair(self, question: Question, reply: str, failures: Failures = ()) -> Draft:
        question = self._tied(question)
        if self._hopeless(question):
            words = ", ".join(map(quoted, question.unknown or [question.text]))
            return Draft(DECLINE, f"A small model is not asked to guess at {words}.", final=True)
        if reply.endswith(_CUT):
            cut = self._in_full(reply, question)
            fault = "The reply was cut off. Write one short query and nothing else."
            return Draft(cut, fault, final=bool(_errors_of(cut, failures)))
        if declines(reply):
            return Draft(DECLINE, "The model finds that the graph cannot answer this.", final=True)
        if (sparql := extract_query(reply)) is None:
            return Draft(None, "The reply holds no SELECT, ASK, CONSTRUCT or DESCRIBE query.")
        sparql = self._mended(sparql, question)
        if earlier := _errors_of(sparql, failures):
            if len(earlier) == 1 and earlier[0].startswith(NO_ROWS) and not self.model.small:
                return Draft(sparql)
            return Draft(sparql, "The model repeated a query that had failed.", final=True)
        try:
            faults = self._faults(outline_of(sparql), question) if self.method.checks else iter(())
            return Draft(sparql, " ".join(islice(faults, MAX_FAULTS)) or None)
        except QueryError as error:
            return Draft(sparql, str(error))

    def review(
        self, question: Question, sparql: str, result: Result, failures: Failures = ()
    ) -> str | None:
        """Why the result is not to be shown. A capable model may insist that nothing matches."""
        cells = [cell["value"] for row in result.bindings for cell in row.values()]
        if self.method.checks and self.model.small and result.boolean is False:
            return f"{NO_ROWS} A wrong query would say no as well."
        if not self.method.checks or result.boolean is not None or cells not in ([], ["0"]):
            return None
        outline = outline_of(sparql)
        if (cells and not outline.uses("COUNT", "SUM", "AVG")) or (
            not self.model.small and _errors_of(sparql, failures)
        ):
            return None
        return why_empty(outline, self._catalogue)

    def terms(self, sparql: str) -> list[str]:
        """The classes, properties and entities that a query uses."""
        iris = (term.value for _, term in constants(sparql) if isinstance(term, Iri))
        return [iri for iri in dict.fromkeys(iris) if iri != RDF_TYPE and not iri.startswith(XSD)]

    def _tied(self, question: Question) -> Question:
        loose = question.lacking or question.unknown
        strict = loose and self.method.checks and self.model.small
        question = self._near_terms.tie(question) if strict else question
        return with_fitting_first(question, self._catalogue) if self.method.grounding else question

    def _hopeless(self, question: Question) -> bool:
        """A small model drops a word that it cannot place, so no query of its could be shown."""
        unplaced = question.unknown or not (question.mentions or question.history)
        return bool(unplaced) and self.method.checks and self.model.small

    def _prompt(self, question: Question) -> Prompt:
        return Prompt(question, self._catalogue, self.model.small, self.method.grounding)

    def _in_full(self, sparql: str, question: Question) -> str:
        """The prompt left the prefixes out, so supplying them is no repair."""
        notation = self._prompt(question).notation()
        return notation.for_graph(sparql) if self.method.grounding else sparql

    def _mended(self, sparql: str, question: Question) -> str:
        if not self.method.repair:
            return self._in_full(sparql, question)
        notation = self._prompt(question).notation()
        sparql = notation.for_graph(mend_dialect(sparql))
        sparql = notation.for_graph(self._terms.mend(sparql, question))
        if self._fits(sparql) is False:
            for variants in (with_namesakes(sparql, question), with_one_reversed(sparql)):
                fitting = {notation.for_graph(it) for it in variants if self._fits(it)}
                if len(fitting) == 1:
                    return fitting.pop()
        return sparql

    def _fits(self, sparql: str) -> bool | None:
        """None for a query that does not parse."""
        try:
            return not any(schema_faults(outline_of(sparql), self._catalogue))
        except QueryError:
            return None

    def _faults(self, outline: Outline, question: Question) -> Iterator[str]:
        verdict = Verdict(outline, question, self._catalogue)
        profile = schema_faults(outline, self._catalogue)
        return chain(
            profile, structure_faults(outline), verdict.faults() if self.model.small else ()
        )


def _errors_of(sparql: str, failures: Failures) -> list[str]:
    key = canonical(sparql)
    return [failure["error"] or "" for failure in failures if canonical(failure["sparql"]) == key]
