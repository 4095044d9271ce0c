"""The languages that have a pack. Each is one folder, and no code lists them."""

import tomllib
from functools import cache
from typing import Any

from .resources import ROOT

PACKS = ROOT / "grammar" / "language" / "packs"
# The first is the language of a message that shows no sign of any.
LANGUAGES = tuple(
    sorted(
        (path.parent.name for path in PACKS.glob("*/grammar.toml")), key=lambda c: (c != "en", c)
    )
)


@cache
def pack_file(language: str, name: str) -> dict[str, Any]:
    """The contents of the pack's `name`.toml, or nothing if it has no such file."""
    file = PACKS / language / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


@cache
def name_cues(kind: str) -> tuple[str, ...]:
    """What tells, in the name of a property in any language, that it holds values of the kind."""
    lists = (pack_file(code, "cues").get("property_names", {}).get(kind) for code in LANGUAGES)
    return tuple(cue for listed in lists if listed for cue in listed.split(", "))
