"""The words in an IRI."""

import re
from urllib.parse import unquote

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NOT_A_NAME = re.compile(
    r"""^(mailto|tel): | ^\w+://[^/]*/?$ | \?.*= | \.(html?|php|aspx?|jpe?g|png|svg|gif|pdf)$""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])")
_HEXADECIMAL = re.compile(r"[0-9a-f-]{16,}", re.IGNORECASE)


def readable_name(iri: str) -> str:
    """The local name as people write it: "New_York" and "NewYork" both give "New York"."""
    # A colon is part of a name in a path, as in "Star_Trek:_Voyager", but not in a URN.
    local = re.split("[/#]" if "/" in iri else "[:#]", iri.rstrip("/#"))[-1]
    name = unquote(local)
    if "_" not in name:
        name = _CAMEL_HUMP.sub(" ", name)
    return " ".join(name.replace("_", " ").split()) or iri


def is_opaque(iri: str) -> bool:
    """Whether the IRI ends in an identifier such as Q42, or is the address of a page or file."""
    name = readable_name(iri)
    return bool(not _WORD.search(name) or _HEXADECIMAL.fullmatch(name) or _NOT_A_NAME.search(iri))
