"""The profile as it is stored, with what else was learned while making it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from ...kg.profile.partitions import Profile

VIEW = "view.jsonl"
PROFILE, NAMES, STORE, SAMPLE = "profile.jsonl", "names.sqlite", "store", "sample.json"


@dataclass
class Survey:
    profile: Profile
    warnings: list[str] = field(default_factory=list)
    # The named graphs of an endpoint that were read; empty for its default graph.
    graphs: list[str] = field(default_factory=list)
    # The most rows that an endpoint gives, if it cuts results without a sign.
    row_cap: int | None = None

    def save(self, path: Path) -> None:
        head = json.dumps({name: value for name, value in vars(self).items() if name != "profile"})
        path.write_text(f"{head}\n{self.profile.to_json()}\n")

    @classmethod
    def load(cls, path: Path) -> "Survey":
        head, profile = path.read_text().splitlines()
        return cls(Profile.from_json(profile), **json.loads(head))
