"""RDF terms, and the one function that writes them into a query."""

import re
from dataclasses import dataclass

from ..errors import QueryRefusedError

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF_TYPE = RDF + "type"

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_VALID_IRI = re.compile(
    r'[A-Za-z][A-Za-z0-9+.-]*:(?:[^\x00-\x20<>"{}|^`\\%\x7f-\x9f\ufffd]++|%[0-9A-Fa-f]{2})*+'
)
_LANGUAGE_TAG = re.compile(r"[A-Za-z]+(-[A-Za-z0-9]+)*")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


@dataclass(frozen=True, slots=True)
class Iri:
    value: str


@dataclass(frozen=True, slots=True)
class Literal:
    """A plain string has neither datatype nor language."""

    value: str
    datatype: str | None = None
    language: str | None = None


Term = Iri | Literal


def write_term(term: Term) -> str:
    """The term in SPARQL syntax. No value can end the term early."""
    if isinstance(term, Iri):
        if _NOT_IN_IRI.search(term.value):
            raise QueryRefusedError(f"{term.value!r} is not an IRI that a query can name.")
        return f"<{term.value}>"
    quoted = f'"{term.value.translate(_ESCAPES)}"'
    if term.language:
        if not _LANGUAGE_TAG.fullmatch(term.language):
            raise QueryRefusedError(f"{term.language!r} is not a language tag.")
        return f"{quoted}@{term.language}"
    return f"{quoted}^^{write_term(Iri(term.datatype))}" if term.datatype else quoted


def local_name(iri: str) -> str:
    return re.split(r"[/#:]", iri.rstrip("/#"))[-1]


def is_valid_iri(iri: str) -> bool:
    """Whether the IRI is absolute, and free of the characters that stores refuse in a query."""
    return _VALID_IRI.fullmatch(iri) is not None and iri.count("#") < 2
