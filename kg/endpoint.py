"""Where an endpoint is, and how to be let in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from .errors import LexygenError

# Given as the one default graph, it keeps Lexygen to the store's own.
STORE_DEFAULT = "default"
_GRAPH_PARAMETER = "default-graph-uri"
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
        self._take_graphs_from_url()
        if STORE_DEFAULT in self.default_graphs and len(self.default_graphs) > 1:
            raise LexygenError(f'In default_graphs, "{STORE_DEFAULT}" must stand alone.')

    def _take_graphs_from_url(self) -> None:
        parts = urlsplit(self.url)
        parameters = parse_qsl(parts.query, keep_blank_values=True)
        if graphs := [value for name, value in parameters if name == _GRAPH_PARAMETER]:
            rest = urlencode([pair for pair in parameters if pair[0] != _GRAPH_PARAMETER])
            # Virtuoso's query form leaves an empty one in the address bar.
            every = dict.fromkeys(filter(None, [*self.default_graphs, *graphs]))
            object.__setattr__(self, "url", parts._replace(query=rest).geturl())
            object.__setattr__(self, "default_graphs", tuple(every))


def read_headers(text: str) -> dict[str, str]:
    """From lines of the form "Name: value"."""
    found = [_HEADER.fullmatch(line.strip()) for line in text.splitlines() if line.strip()]
    if not all(found):
        raise LexygenError("Write an endpoint's headers one a line, each as Name: value.")
    return {match[1]: match[2] for match in found if match}
