"""One Chroma collection, in a folder or on a server, read through LangChain."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import chromadb
import httpx
from chromadb.api import ClientAPI
from chromadb.config import Settings
from chromadb.errors import ChromaError
from filelock import FileLock, Timeout
from langchain_chroma import Chroma
from langchain_core.embeddings import Embeddings

from ...kg.embedder import Embedder
from ...kg.errors import LexygenError
from ...kg.support.progress import progress
from ...kg.support.stopping import POLL_SECONDS, raise_if_stopped
from .chunks import Chunk

BATCH = 64
_CHUNKS = "chunks.json"


class _Embeddings(Embeddings):
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self._embedder.embed(texts)

    def embed_query(self, text: str) -> list[float]:
        return self._embedder.embed([text])[0]


class Index:
    def __init__(
        self,
        name: str,
        chunks: Callable[[], Sequence[Chunk]],
        embedder: Embedder,
        place: Path | str,
    ) -> None:
        """`name` is "kind-version": one that exists is reused, and `chunks` is not called."""
        self._name, self._chunks, self._place = name, chunks, place
        self._embeddings = _Embeddings(embedder)
        with self._errors():
            self._store = self._in_folder(place) if isinstance(place, Path) else self._served(place)

    def search(self, vector: list[float], k: int) -> list[tuple[Chunk, float]]:
        """The nearest chunks, each with its cosine."""
        with self._errors():
            found = self._store.similarity_search_by_vector_with_relevance_scores(vector, k)
        return [(Chunk(hit.page_content, dict(hit.metadata)), 1 - far) for hit, far in found]

    def _in_folder(self, folder: Path) -> Chroma:
        """Another process would see stale vectors, so an index is built aside and never changed."""
        folder.mkdir(parents=True, exist_ok=True)
        target, kind = folder / self._name, self._name.rpartition("-")[0]
        with _locked(folder / f"{kind}.lock"):
            if not target.exists():
                aside = folder / f"{self._name}.partial"
                for old in set(folder.glob(f"{kind}-*")) - {aside}:
                    shutil.rmtree(old, ignore_errors=True)
                client: Any = chromadb.PersistentClient(aside, _settings())
                try:
                    self._fill(client, self._kept_chunks(aside / _CHUNKS))
                finally:
                    client.close()
                (aside / _CHUNKS).unlink()
                aside.rename(target)
            return self._opened(chromadb.PersistentClient(target, _settings()))

    def _kept_chunks(self, file: Path) -> Sequence[Chunk]:
        """Making pairs can take longer than embedding them, so a build that goes on has them."""
        if not file.exists():
            written = file.with_suffix(".new")
            written.write_text(json.dumps([astuple(it) for it in self._chunks()]), encoding="utf-8")
            written.rename(file)
        return [Chunk(*row) for row in json.loads(file.read_bytes())]

    def _served(self, url: str) -> Chroma:
        address = urlsplit(url)
        secure = address.scheme == "https"
        port = address.port or (443 if secure else 80 if address.path.strip("/") else 8000)
        host = address.hostname or url
        # Only from a whole URL does the client take the path that a proxy serves Chroma under.
        whole = f"{address.scheme}://{f'[{host}]' if ':' in host else host}:{port}{address.path}"
        client = chromadb.HttpClient(whole.rstrip("/"), port, secure, settings=_settings())
        store = self._opened(client)
        collection = client.get_collection(self._collection)
        if not (collection.metadata or {}).get("complete"):
            self._fill(client, self._chunks())
            collection.modify(metadata={"complete": True})
        return store

    @property
    def _collection(self) -> str:
        return f"lexygen-{self._name}"

    def _opened(self, client: ClientAPI) -> Chroma:
        return Chroma(
            self._collection,
            self._embeddings,
            client=client,
            collection_configuration={"hnsw": {"space": "cosine"}},
        )

    def _fill(self, client: ClientAPI, chunks: Sequence[Chunk]) -> None:
        """Goes on after the batches that an interrupted build has added."""
        store, done = self._opened(client), client.get_collection(self._collection).count()
        size = min(BATCH, client.get_max_batch_size())
        task = f"Indexing {self._name.partition('-')[0]}"
        for start in progress(range(done, len(chunks), size), task, "batches"):
            raise_if_stopped()
            batch = chunks[start : start + size]
            store.add_texts(
                [chunk.embedded for chunk in batch],
                [chunk.fields for chunk in batch],
                [str(start + at) for at in range(len(batch))],
            )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (ChromaError, httpx.HTTPError, OSError, ValueError) as error:
            remedy = (
                "Delete that folder." if isinstance(self._place, Path) else "Is Chroma running?"
            )
            cause = str(error).rstrip(".")
            raise LexygenError(
                f"The retrieval index at {self._place} cannot be used: {cause}. {remedy}"
            ) from error


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    """Another process may build for minutes, and this one must be able to stop meanwhile."""
    lock = FileLock(file)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=POLL_SECONDS)
        except Timeout:
            raise_if_stopped()
    try:
        yield
    finally:
        lock.release()


def _settings() -> Settings:
    return Settings(anonymized_telemetry=False)
