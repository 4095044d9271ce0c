"""The four indexes of a graph, each built in the background or at first need."""

import hashlib
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...kg.embedder import Embedder
from ...kg.errors import LexygenError
from ...kg.pairs.loading import Pair
from ...kg.support.stopping import STOP, Stopped, raise_if_stopped
from ..grounding.catalogue import Catalogue
from ..method import Method
from ..profiling.shex import shapes
from ..profiling.void import void_chunks
from ..reuse.examples import Examples
from .chunks import Chunk, Triple, class_chunks, cosine, pair_chunks, pair_of, triple_chunks

if TYPE_CHECKING:
    from .index import Index

FORMAT_VERSION = 1
BACKGROUND_DELAY = 10.0

_log = logging.getLogger("lexygen")


@dataclass
class Indexes:
    catalogue: Catalogue
    embedder: Embedder
    examples: Examples
    synthetic: Callable[[], Sequence[Pair]]
    triples: Callable[[], Sequence[Triple]]
    # A folder, or the URL of a Chroma server.
    place: Path | str
    method: Method
    graph_version: str
    synthetic_version: str
    _open: dict[str, "Index"] = field(default_factory=dict)
    _indexed: set[Pair] = field(default_factory=set)
    _taught: dict[Pair, list[float]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _wanted: list[str] = field(default_factory=list)
    _builders: list[threading.Thread] = field(default_factory=list)
    _closed: threading.Event = field(default_factory=threading.Event)

    def index(self, source: str) -> "Index":
        from .index import Index

        if source in self._open:
            return self._open[source]
        with self._lock:
            if source not in self._open:
                raise_if_stopped()
                given = self.examples.pairs
                index = Index(
                    self._name(source, given),
                    lambda: self._chunks(source, given),
                    self.embedder,
                    self.place,
                )
                if source == "pairs":
                    self._indexed = set(given)
                self._open[source] = index
            return self._open[source]

    def is_ready(self, source: str) -> bool:
        """Whether searching it builds nothing. If it would, it is built in the background."""
        if source in self._open:
            return True
        if source in self._wanted:
            return False
        name = self._name(source, self.examples.pairs)
        if isinstance(self.place, Path) and (self.place / name).exists():
            return True
        self._wanted.append(source)
        builder = threading.Thread(target=self._build, args=[source], daemon=True)
        self._builders.append(builder)
        builder.start()
        return False

    def close(self) -> None:
        self._closed.set()
        for builder in self._builders:
            builder.join()

    def _build(self, source: str) -> None:
        STOP.set(self._closed)
        # A command that asks one question is over by then, and has not paid for the imports.
        if self._closed.wait(BACKGROUND_DELAY):
            return
        try:
            self.index(source)
        except Stopped:
            pass
        except LexygenError as error:
            _log.warning("The model goes without the index of %s. %s", source, error)

    def nearest_pairs(self, vector: list[float], k: int) -> list[tuple[Pair, float]]:
        """Pairs that were taught or removed since the index was built count at once."""
        found = [(pair_of(chunk), near) for chunk, near in self.index("pairs").search(vector, k)]
        given = set(self.examples.pairs)
        removed = self._indexed - given
        for pair in given - self._indexed:
            if pair not in self._taught:
                chunk = pair_chunks([pair], self.catalogue, masked=self.method.grounding)[0]
                self._taught[pair] = self.embedder.embed([chunk.embedded])[0]
            found.append((pair, cosine(vector, self._taught[pair])))
        return sorted((hit for hit in found if hit[0] not in removed), key=lambda hit: -hit[1])

    def _name(self, source: str, given: Sequence[Pair]) -> str:
        kind = source if self.method.grounding else f"{source}.plain"
        kind += ".given" if source == "pairs" and not self.method.synthetic else ""
        prefixes = sorted(self.catalogue.prefixes.items())
        origin = (FORMAT_VERSION, self.embedder.name, self.graph_version, prefixes)
        content = repr((origin, (given, self.synthetic_version) if source == "pairs" else ()))
        return f"{kind}-{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:16]}"

    def _chunks(self, source: str, given: Sequence[Pair]) -> list[Chunk]:
        catalogue, grounded = self.catalogue, self.method.grounding
        if source == "pairs":
            pairs = [*given, *(self.synthetic() if self.method.synthetic else ())]
            kept = [p for p in pairs if self.method.synthetic or not p.synthetic]
            return pair_chunks(list(dict.fromkeys(kept)), catalogue, masked=grounded)
        if source == "triples":
            return triple_chunks(self.triples(), catalogue, labels=grounded)
        texts = void_chunks if source == "void" else shapes
        return class_chunks(texts(catalogue.profile), catalogue, labels=grounded)
