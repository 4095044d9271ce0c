"""Texts as vectors."""

from collections.abc import Sequence
from typing import Protocol


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors. The model loads at the first call; LexygenError if it cannot be had."""
