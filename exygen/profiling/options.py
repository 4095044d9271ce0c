"""The settings that shape how a graph is prepared."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...kg.stores.graph import TIMEOUT


@dataclass(frozen=True)
class GraphOptions:
    # They describe the vocabulary. Beside files they can be queried, but are not counted.
    ontologies: tuple[Path, ...] = ()
    timeout: float = TIMEOUT
    service_hosts: tuple[str, ...] = ()
    # Stands in for the counting of an endpoint.
    void: Path | None = None
    # Seconds. An endpoint that cannot be counted within them is profiled from a sample.
    profile_budget: float = 120.0
    # The triples fetched from an endpoint to index its names. The rest is looked up live.
    name_limit: int = 200_000
    prefixes: Mapping[str, str] = field(default_factory=dict)
    workers: int = 4

    @property
    def step_budget(self) -> float:
        """Seconds for each other step on an endpoint: sampling, describing, fetching names."""
        return max(self.profile_budget, 2 * self.timeout)
