"""Where an endpoint is, and how to be let in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from .errors import LexygenError

_HEADER = re.compile(r"([\w-]+):\s*(.*)")


@dataclass(frozen=True)
class Endpoint:
    url: str
    default_graphs: tuple[str, ...] = ()
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    concurrency: int = 4

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise LexygenError("An endpoint's URL has the form https://host[:port]/path.")
        if parts.username is not None:
            raise LexygenError(
                f"The URL for {parts.hostname} holds credentials, which would show in messages."
                " Give them through the environment."
            )
        sent = [self.token or "", *self.headers, *self.headers.values()]
        if not all(text.isascii() and text.isprintable() for text in sent):
            raise LexygenError("A token or header holds a line break, or a character beyond ASCII.")
        if self.concurrency < 1:
            raise LexygenError("An endpoint's concurrency must be at least 1.")


def read_headers(text: str) -> dict[str, str]:
    """From lines of the form "Name: value"."""
    found = [_HEADER.fullmatch(line.strip()) for line in text.splitlines() if line.strip()]
    if not all(found):
        raise LexygenError("Write an endpoint's headers one a line, each as Name: value.")
    return {match[1]: match[2] for match in found if match}
