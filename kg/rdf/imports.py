"""Following `owl:imports` to the files that lie beside the importing one. Nothing is fetched."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from pyoxigraph import NamedNode, Quad, parse

from ..errors import LexygenError
from .files import documents, has_rdf_name
from .terms import OWL, RDF_TYPE

IMPORTS = OWL + "imports"
# Protégé's record of where it found each import.
_CATALOG = "catalog-v001.xml"
# Imports are looked for at every start, so only among the first triples of a file.
_HEADER_TRIPLES = 20_000


@dataclass
class _Header:
    # The IRIs that the file's ontologies go by.
    names: set[str] = field(default_factory=set)
    imports: list[str] = field(default_factory=list)


@dataclass
class Closure:
    files: list[Path]
    # The IRIs of the imports that some file answers to, and of the others.
    found: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)

    def warnings(self, stated: int) -> list[str]:
        """`stated` is the number of imports in the whole graph."""
        warnings = []
        if missing := sorted(self.missing - self.found):
            more = f" and {len(missing) - 3} more" if missing[3:] else ""
            warnings.append(
                f"The graph imports {', '.join(map(repr, missing[:3]))}{more}, which Lexygen does"
                " not fetch. To include an import, save it beside the file."
            )
        if stated > len(self.found | self.missing):
            warnings.append(
                "An owl:imports far from the start of its file was not followed. To include it,"
                " put the files in one folder and give that as the graph."
            )
        return warnings


def with_imports(files: Sequence[Path], given_apart: Sequence[Path] = ()) -> Closure:
    """The files, then those that they import at any depth, but for those `given_apart`."""
    closure = Closure(list(files))
    for file in closure.files:
        for iri in _header(file, "imports").imports:
            known = [*closure.files, *given_apart]
            if other := _declaring(iri, known) or _beside(iri, file):
                closure.found.add(iri)
                closure.files += [other] if other not in known else []
            else:
                closure.missing.add(iri)
    return closure


def _declaring(iri: str, files: Iterable[Path]) -> Path | None:
    return next((file for file in files if _key(iri) in _header(file, "Ontology").names), None)


def _beside(iri: str, importer: Path) -> Path | None:
    """By the catalog, by the IRI that a file declares, or by the name that the IRI ends in."""
    folder = importer.parent
    with suppress(OSError):
        siblings = [
            file
            for file in sorted(folder.iterdir())
            if has_rdf_name(file) and file != importer and file.is_file()
        ]
        name = unquote(_key(iri).rpartition("/")[2])
        namesakes = [file for file in siblings if name in (file.name, file.name.partition(".")[0])]
        return (
            next(_located(iri, folder), None)
            or _declaring(iri, [*namesakes, *siblings])
            or next(
                (f for f in namesakes if f.name == name or not _header(f, "Ontology").names), None
            )
        )
    return None


def _located(iri: str, folder: Path) -> Iterator[Path]:
    """Only files within the folder, so that an ontology cannot pull in a private graph."""
    places = [iri.removeprefix("file://")] if iri.startswith("file://") else []
    with suppress(OSError, ElementTree.ParseError):
        entries = ElementTree.parse(folder / _CATALOG).iterfind(".//{*}uri")
        places += [e.get("uri", "") for e in entries if _key(e.get("name", "")) == _key(iri)]
    for place in places:
        file = (folder / unquote(place)).resolve()
        if file.is_relative_to(folder) and has_rdf_name(file) and file.is_file():
            yield file


def _key(iri: str) -> str:
    return iri.rstrip("/#").replace("https://", "http://", 1)


def _header(file: Path, word: str) -> _Header:
    """Empty if the file's start lacks the word, which spares parsing it."""
    try:
        status = file.stat()
    except OSError:
        return _Header()
    return _read_header(file, word, status.st_mtime_ns, status.st_size)


@lru_cache(1024)
def _read_header(file: Path, word: str, *_version: int) -> _Header:
    header = _Header()
    # A fault is reported when the file is loaded, if it ever is.
    with suppress(LexygenError):
        for document in documents(file):
            if word in document.head:
                with document.opened() as content:
                    quads = parse(
                        content, document.syntax, base_iri=document.base_iri, lenient=True
                    )
                    for quad in islice(quads, _HEADER_TRIPLES):
                        _note(header, quad)
    return header


def _note(header: _Header, quad: Quad) -> None:
    subject, predicate, value = quad.subject, quad.predicate.value, quad.object
    if not isinstance(value, NamedNode):
        return
    if predicate == IMPORTS:
        header.imports.append(value.value)
    elif predicate == OWL + "versionIRI":
        header.names.add(_key(value.value))
    elif (predicate, value.value) == (RDF_TYPE, OWL + "Ontology") and type(subject) is NamedNode:
        header.names.add(_key(subject.value))
