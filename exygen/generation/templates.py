"""The templates in prompts/, and the guard on text that goes into them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from ...kg.support.resources import ROOT
from ..repair.extraction import DECLINE

if TYPE_CHECKING:
    from jinja2 import Environment

# What could end the context, or a message in a server's chat template.
_BOUNDARY = re.compile(r"<(?=\||/?(?:context|tool_response)\b|/s>)", re.IGNORECASE)


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(decline=DECLINE, **values).strip()


def as_data(text: str) -> str:
    """Text from a graph or a user, which must not end its section or its message."""
    return _BOUNDARY.sub("< ", text)


def prefix_lines(texts: Iterable[str], prefixes: Mapping[str, str]) -> list[str]:
    """For the prefixes that the texts use."""
    used = set(re.findall(r"(?<![\w-])([\w-]+):", " ".join(texts)))
    return [f"PREFIX {prefix}: <{iri}>" for prefix, iri in prefixes.items() if prefix in used]


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    return Environment(loader=FileSystemLoader(ROOT / "prompts"), trim_blocks=True)
