"""The words of the interface, one file a language."""

import tomllib
from functools import cache
from typing import Any

from ...kg.support.resources import ROOT

WEB = ROOT / "agent" / "web"
_FALLBACK = "en"


@cache
def all_texts() -> dict[str, dict[str, Any]]:
    files = sorted((WEB / "languages").glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}


def interface_language(tag: str) -> str:
    """The language for a browser's tag, such as de-CH."""
    language = tag.partition("-")[0].lower()
    return language if language in all_texts() else _FALLBACK
