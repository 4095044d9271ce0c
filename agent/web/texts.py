"""The words of the interface, from each language's pack."""

from functools import cache
from typing import Any

from ...kg.support.languages import LANGUAGES, pack_file
from ...kg.support.resources import ROOT

WEB = ROOT / "agent" / "web"
_FALLBACK = "en"


@cache
def all_texts() -> dict[str, dict[str, Any]]:
    return {code: texts for code in LANGUAGES if (texts := pack_file(code, "interface"))}


def interface_language(tag: str) -> str:
    """The language for a browser's tag, such as de-CH."""
    language = tag.partition("-")[0].lower()
    return language if language in all_texts() else _FALLBACK
