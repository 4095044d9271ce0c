"""How alike the embedder finds short texts."""

import logging
import threading
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cachetools import LRUCache

from ...kg.embedder import Embedder, StillLoadingError
from ...kg.errors import LexygenError

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

_SECONDS_TO_RETRY = 600.0
# All lone words point somewhat the same way, which makes the vaguest ones near to everything.
# The mean of these, on unrelated subjects, stands for that direction and is taken out.
_ANY_WORDS = (
    *("window", "tariff", "courage", "molecule", "harvest", "pilot", "ratio", "festival"),
    *("Schraube", "Urteil", "Nebel", "Lehrer", "Gewicht", "Bühne", "Vertrag", "Wurzel"),
    *("cucina", "scadenza", "febbre", "porto", "livello", "nipote", "tessuto", "gara"),
    *("puente", "deuda", "idioma", "ruido", "etapa", "ganado", "oficio", "pantalla"),
)

_log = logging.getLogger("lexygen")


class Vectors:
    """The embedder's vectors of short texts, each computed once."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._known: LRUCache[str, NDArray[float32]] = LRUCache(20_000)
        self._lock = threading.Lock()
        self._retry_at = 0.0

    def cosines(self, texts: Iterable[str], others: Iterable[str]) -> dict[str, dict[str, float]]:
        """For each text, its cosine with each other, from 0 for unrelated ones to 1.

        Empty if there is no embedder to be had.
        """
        rows, columns = list(dict.fromkeys(texts)), list(dict.fromkeys(others))
        if not (rows and columns and (found := self._vectors([*rows, *columns, *_ANY_WORDS]))):
            return {}
        import numpy

        def centred(some: list[str]) -> "NDArray[float32]":
            vectors: NDArray[float32] = numpy.array([found[text] for text in some]) - centre
            vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
            return vectors

        centre = numpy.mean([found[word] for word in _ANY_WORDS], axis=0)
        table = (centred(rows) @ centred(columns).T).clip(0, 1)
        # A vector's last digits depend on the texts that it was computed with.
        return {
            text: dict(zip(columns, row, strict=True))
            for text, row in zip(rows, table.astype(float).round(2).tolist(), strict=True)
        }

    def _vectors(self, texts: list[str]) -> "dict[str, NDArray[float32]]":
        if self._embedder is None:
            return {}
        import numpy

        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
            if missing := [text for text in dict.fromkeys(texts) if text not in found]:
                if time.monotonic() < self._retry_at:
                    return {}
                try:
                    vectors = numpy.array(self._embedder.embed(missing), dtype=numpy.float32)
                except StillLoadingError:
                    return {}
                except LexygenError as error:
                    _log.warning("Unknown words are matched by their spelling alone. %s", error)
                    self._retry_at = time.monotonic() + _SECONDS_TO_RETRY
                    return {}
                found |= zip(missing, vectors, strict=True)
                self._known.update(found)
            return found
