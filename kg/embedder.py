"""Texts as vectors."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from .errors import LexygenError
from .support.cache import digest
from .support.vector_cache import cached_vectors

DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXTS_AT_ONCE = 256

_Embed = Callable[[Sequence[str]], list[list[float]]]


class StillLoadingError(LexygenError):
    """The embedder will be there shortly. Go on without it this once."""


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors. The model loads at the first call; LexygenError if it cannot be had."""


class SentenceEmbedder:
    """Any sentence-transformers model, by name or folder."""

    def __init__(self, name: str = DEFAULT_EMBEDDER) -> None:
        self.name = name
        self._embed: _Embed | None = None
        # The model's tokenizer cannot be shared between threads.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        vectors = []
        # In parts, so that a turn need not wait for a whole index to be built.
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            with self._lock:
                self._embed = self._embed or self._without_torch() or self._with_torch()
                vectors += self._embed(texts[start : start + _TEXTS_AT_ONCE])
        return vectors

    def _without_torch(self) -> _Embed | None:
        from .bert import Bert, UnsupportedModelError

        try:
            return Bert(self._file).embed
        except UnsupportedModelError:
            return None
        except Exception as error:  # the hub's client has no common root for its errors
            # Another model may lack a file that sentence-transformers can do without.
            if self.name == DEFAULT_EMBEDDER:
                raise self._failure(error) from error
            return None

    def _file(self, name: str) -> Path:
        if Path(self.name).is_dir():
            return Path(self.name, name)
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # A downloaded model is used without a call to the hub.
        cached = try_to_load_from_cache(self.name, name)
        if cached is not None and not isinstance(cached, str):
            raise FileNotFoundError(name)
        return Path(cached or hf_hub_download(self.name, name))

    def _with_torch(self) -> _Embed:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        if not sys.stderr.isatty():
            disable_progress_bar()  # type: ignore[no-untyped-call]
        model = None
        with suppress(OSError, ValueError):
            model = SentenceTransformer(self.name, local_files_only=True)
        try:
            encode = (model or SentenceTransformer(self.name)).encode
        except Exception as error:
            raise self._failure(error) from error
        return lambda texts: encode(
            list(texts), normalize_embeddings=True, show_progress_bar=False
        ).tolist()

    def _failure(self, error: Exception) -> LexygenError:
        cause = str(error).partition("\n")[0]
        return LexygenError(
            f"The embedding model {self.name} could not be loaded: {cause}"
            " Check its name and the connection to Hugging Face."
        )


class PreloadedEmbedder:
    """For work that can do without vectors, and must not wait for a download.

    Until `preload` is called, it waits like the embedder that it wraps. With a `folder`, it keeps
    the vectors there, and needs no model for a text that it has seen.
    """

    def __init__(self, embedder: Embedder, folder: Path | None = None) -> None:
        self.name = embedder.name
        self._file = folder and folder / f"vectors-{_version(self.name)}.sqlite"
        self._embedder = embedder
        self._loading: threading.Thread | None = None
        self._failure: LexygenError | None = None
        self.is_loaded = False

    def preload(self, patience: float = 0) -> None:
        """Load in the background, and wait at most `patience` seconds for that."""
        if not self.is_loaded and not (self._loading and self._loading.is_alive()):
            self._loading = threading.Thread(target=self._load, daemon=True)
            self._loading.start()
        self.wait(patience)

    def wait(self, seconds: float | None = None) -> None:
        """For a load that `preload` has begun."""
        if self._loading:
            self._loading.join(seconds)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return cached_vectors(self._file, texts, self._embed) if self._file else self._embed(texts)

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        if self._loading and not self.is_loaded:
            failure, self._failure = self._failure, None
            if failure:
                raise failure
            self.preload()
            raise StillLoadingError(f"The embedding model {self.name} is still loading.")
        return self._embedder.embed(texts)

    def _load(self) -> None:
        try:
            self._embedder.embed(["ready"])
            self.is_loaded = True
        except LexygenError as error:
            self._failure = error


def _version(name: str) -> str:
    """A model in a folder may be trained again under the same name."""
    files = sorted(Path(name).glob("*.*")) if Path(name).is_dir() else []
    return digest(name, [(file.name, file.stat().st_mtime_ns) for file in files])
