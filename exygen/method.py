"""The switches of the model route."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

SOURCES = ("void", "shex", "triples", "pairs")
ADDITIONS = ("synthetic", "grounding", "repair", "checks", "retries", "look_ups")


@dataclass(frozen=True)
class Method:
    # How many chunks each index gives; 0 switches it off.
    void_k: int = 25
    shex_k: int = 25
    triples_k: int = 25
    pairs_k: int = 3
    # Pairs that the grammar generated, beside the curated ones.
    synthetic: bool = True
    # Embed labels; show what the question names, and the shapes that connect it; supply prefixes.
    grounding: bool = True
    repair: bool = True
    # Hold a query against the profile and against the question.
    checks: bool = True
    tries: int = 3
    # A capable model may look things up before it writes its query.
    look_ups: bool = True
    # Wait for each index, so that no answer depends on which of them are built yet.
    patient: bool = False

    @classmethod
    def of(cls, ks: Mapping[Any, int]) -> "Method":
        """With these numbers of chunks, by source."""
        void, shex, triples, pairs = (ks.get(source, cls().k(source)) for source in SOURCES)
        return cls(void, shex, triples, pairs)

    def plain(self) -> "Method":
        """EXYGEN as published."""
        return reduce(Method.without, ADDITIONS, self)

    def k(self, source: str) -> int:
        return int(getattr(self, f"{source}_k"))

    def only(self, *sources: str) -> "Method":
        """With the other indexes switched off."""
        void, shex, triples, pairs = (self.k(name) * (name in sources) for name in SOURCES)
        return replace(self, void_k=void, shex_k=shex, triples_k=triples, pairs_k=pairs)

    def without(self, addition: str) -> "Method":
        """With one of ADDITIONS switched off."""
        change: dict[str, Any] = {"tries": 1} if addition == "retries" else {addition: False}
        return replace(self, **change)
