"""Texts as vectors."""

import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol

from .errors import LexygenError

DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors. The model loads at the first call; LexygenError if it cannot be had."""


class SentenceEmbedder:
    """Any sentence-transformers model, by name or folder."""

    def __init__(self, name: str = DEFAULT_EMBEDDER) -> None:
        self.name = name
        self._model: Any = None
        # The model's tokenizer cannot be shared between threads.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if not texts:
            return []
        with self._lock:
            if self._model is None:
                self._model = self._load()
            vectors: list[list[float]] = self._model.encode(
                list(texts), normalize_embeddings=True, show_progress_bar=False
            ).tolist()
        return vectors

    def _load(self) -> Any:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        if not sys.stderr.isatty():
            disable_progress_bar()  # type: ignore[no-untyped-call]
        # A downloaded model is used without a call to the hub.
        with suppress(OSError, ValueError):
            return SentenceTransformer(self.name, local_files_only=True)
        try:
            return SentenceTransformer(self.name)
        except Exception as error:  # the hub's client has no common root for its errors
            cause = str(error).partition("\n")[0]
            raise LexygenError(
                f"The embedding model {self.name} could not be loaded: {cause}"
                " Check its name and the connection to Hugging Face."
            ) from error
