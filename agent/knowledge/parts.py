"""All that is known of one graph. Each part is opened at first need, and handed to the others."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from ...exygen import Catalogue, Examples, LanguageModel, Method, ModelError, ModelRoute, open_model
from ...exygen.profiling import GraphOptions, Prepared, prepare
from ...grammar import LANGUAGES, Grammar
from ...grammar.induction.numbers import Numbers
from ...grammar.language.entry import Entry
from ...kg.embedder import DEFAULT_EMBEDDER, Embedder, PreloadedEmbedder, SentenceEmbedder
from ...kg.endpoint import Endpoint, read_headers
from ...kg.names.matches import Names
from ...kg.pairs.loading import Pair, published_pairs, read_pairs
from ...kg.profile.partitions import Profile
from ...kg.stores.graph import Graph
from ...kg.support.cache import digest
from ...kg.view.view import View
from ..config.home import cache_folder
from ..config.settings import Settings, is_url
from .unreadable_values import UnreadableValues

_SYNTHETIC_PAIRS = 2000
_PROBLEMS_TOLD = 5
_PROBE_SECONDS = 10.0

_log = logging.getLogger("lexygen")
_Part = TypeVar("_Part")


class part(Generic[_Part]):
    """A cached property that is built once, however many threads ask for it."""

    def __init__(self, build: Callable[[Any], _Part]) -> None:
        self._build = build

    def __get__(self, knowledge: "Knowledge", owner: type) -> _Part:
        with knowledge.lock:
            built, name = vars(knowledge), self._build.__name__
            if name not in built:
                built[name] = self._build(knowledge)
            value: _Part = built[name]
        return value


class Knowledge:
    def __init__(self, settings: Settings, *, refresh: bool = False) -> None:
        self.settings = settings
        self.lock = threading.RLock()
        self._refresh = refresh
        self.taught_entries: list[Entry] = []
        # A server makes no turn wait for a model to load.
        self.serving = False

    @part
    def prepared(self) -> Prepared:
        source, options = graph_source(self.settings), graph_options(self.settings)
        prepared = prepare(source, cache_folder(), options, refresh=self._refresh)
        for warning in prepared.warnings:
            _log.warning("%s", warning)
        return prepared

    @property
    def graph(self) -> Graph:
        return self.prepared.graph

    @property
    def profile(self) -> Profile:
        return self.prepared.profile

    @property
    def view(self) -> View:
        return self.prepared.view

    @property
    def names(self) -> Names:
        return self.prepared.names

    @part
    def numbers(self) -> Numbers:
        return Numbers(self.view)

    @part
    def unreadable(self) -> UnreadableValues:
        return UnreadableValues(self.graph, self.view)

    @part
    def embedder(self) -> Embedder:
        return SentenceEmbedder(self.settings.embedder or DEFAULT_EMBEDDER)

    @part
    def quick_embedder(self) -> PreloadedEmbedder:
        """The same model for the grammar, whose turns a server never keeps waiting for it."""
        return PreloadedEmbedder(self.embedder, cache_folder())

    @part
    def _lexica(self) -> tuple[list[Entry], Sequence[object]]:
        if not self.settings.lexicon:
            return [], []
        from ...grammar.lexicon.loading import load_lexica

        return load_lexica(self.settings.lexicon, self.view, self.names)

    @property
    def entries(self) -> list[Entry]:
        """The written entries."""
        return self._lexica[0]

    @property
    def problems(self) -> Sequence[object]:
        """What was wrong in the lexica."""
        return self._lexica[1]

    @part
    def pairs(self) -> list[Pair]:
        """Those that the endpoint publishes, then those of the files. The later pair wins."""
        written = [pair for path in self.settings.examples for pair in read_pairs(path)]
        graph = self.settings.graph
        return [*(published_pairs(self.graph, graph) if is_url(graph) else ()), *written]

    @part
    def examples(self) -> Examples:
        return Examples(self.pairs, self.graph, self.names, self.profile)

    @part
    def grammar(self) -> Grammar:
        return self._new_grammar()

    def _new_grammar(self, taught: Sequence[Entry] = ()) -> Grammar:
        keep = self.settings.entry_filter or list
        return Grammar(
            self.graph,
            self.view,
            self.names,
            entries=[*keep(self.entries), *taught],
            examples=[pair for pair in self.pairs if not pair.synthetic],
            embedder=self.quick_embedder,
        )

    def teach_words(self, entries: list[Entry]) -> None:
        """Make these the taught entries. A grammar cannot unlearn, so a removal replaces it."""
        known = set(self.taught_entries)
        if known.issubset(entries) and self.grammar.can_add(entries):
            if new := [entry for entry in entries if entry not in known]:
                self.grammar.add(new)
        else:
            vars(self)["grammar"] = self._new_grammar(entries)
        self.taught_entries = entries

    @property
    def uses_model(self) -> bool:
        return self.settings.llm != "none" and "llm" in self.settings.routes

    @property
    def has_capable_model(self) -> bool:
        """A model that cannot tell its size counts as capable, so that its fault is reported."""
        settings = self.settings
        if settings.llm == "local" and not (settings.model or settings.model_size):
            return False
        try:
            return self.uses_model and not self.model_route.model.small
        except ModelError:
            return True

    @part
    def catalogue(self) -> Catalogue:
        return Catalogue.of(self.graph, self.names, self.profile, self.view)

    @part
    def model(self) -> LanguageModel:
        return model_of(self.settings)

    @part
    def model_route(self) -> ModelRoute:
        settings = self.settings
        return ModelRoute(
            self.catalogue,
            self.embedder,
            self.model,
            self.examples,
            self.prepared.folder / "retrieval",
            lambda: self.grammar.synthetic_pairs(_SYNTHETIC_PAIRS, LANGUAGES, 0),
            settings.method or Method.of(settings.retrieval),
            settings.chroma,
            self.prepared.sample_triples,
            graph_version=self.prepared.fingerprint,
            # Not `source`: a lexicon has another path on each machine that shares the vectors.
            synthetic_version=digest(
                [(each.language, each.word, each.sense) for each in self.entries]
            ),
        )

    def open(self) -> None:
        """Read the graph and every file now, so that none of them fails a turn."""
        if is_url(self.settings.graph):
            # Its profile may come from the cache while the endpoint is down.
            self.probe()
        _ = self.examples, self.grammar
        for problem in self.problems[:_PROBLEMS_TOLD]:
            _log.warning("%s", problem)
        if more := len(self.problems[_PROBLEMS_TOLD:]):
            _log.warning("`lexygen lexicon check` lists %d more problems in the lexicon.", more)

    def embed_terms(self) -> None:
        """Store the vectors of the schema's names, which the first unknown word would wait for."""
        for language in [self.settings.lang] if self.settings.lang else LANGUAGES:
            self.grammar.senses("thing", language)

    def successor(self, *, refresh: bool) -> "Knowledge":
        """For the graph and its files as they are now. The models stay loaded."""
        successor = Knowledge(self.settings, refresh=refresh)
        for name in ("embedder", "quick_embedder", "model", "serving"):
            vars(successor)[name] = getattr(self, name)
        return successor

    def probe(self) -> None:
        """Raise unless the graph answers."""
        self.graph.query("ASK {}", trusted=True, timeout=min(self.settings.timeout, _PROBE_SECONDS))

    def close(self) -> None:
        if "model_route" in vars(self):
            self.model_route.close()
        if "prepared" in vars(self):
            self.prepared.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def model_of(settings: Settings) -> LanguageModel:
    llm = "local" if settings.llm == "none" else settings.llm
    return open_model(llm, settings.model, settings.model_size, settings.context_size)


def graph_source(settings: Settings) -> Path | Endpoint:
    if not is_url(settings.graph):
        return Path(settings.graph).resolve()
    return Endpoint(
        settings.graph,
        settings.default_graphs,
        user=os.environ.get("LEXYGEN_ENDPOINT_USER") or None,
        password=os.environ.get("LEXYGEN_ENDPOINT_PASSWORD") or None,
        token=os.environ.get("LEXYGEN_ENDPOINT_TOKEN") or None,
        headers=read_headers(os.environ.get("LEXYGEN_ENDPOINT_HEADERS", "")),
        concurrency=settings.workers,
    )


def graph_options(settings: Settings) -> GraphOptions:
    return GraphOptions(
        ontologies=settings.ontology,
        timeout=settings.timeout,
        service_hosts=settings.service_hosts,
        void=settings.void,
        profile_budget=settings.profile_budget,
        name_limit=settings.name_limit,
        prefixes=settings.prefixes,
        workers=settings.workers,
    )
