"""Finding RDF in files, folders and archives, and reading its quads."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import IO, Any, cast
from urllib.parse import quote

from pyoxigraph import Quad, parse

from ..errors import LexygenError
from .documents import ANY_SYNTAX, MAYBE_RDF, SYNTAXES, Document, reading

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_RDF = (*SYNTAXES, *ANY_SYNTAX)
_ARCHIVES = (".zip", ".tar", ".tgz")
# Other forms of graphs, and archives that may hold one.
_UNREAD = (
    *(".hdt", ".trix", ".rj", ".brf", ".jelly", ".trdf", ".ttls", ".trigs", ".yamlld"),
    *(".owx", ".ofn", ".omn", ".obo", ".zst", ".lz4", ".7z", ".rar"),
)
# What systems, editors and archivers leave beside the real files.
_LEFTOVER = re.compile(r"\..*|__MACOSX|~\$.*|.*(~|\.bak|\.orig|\.old)", re.IGNORECASE)
# A part of a split file, or an unfinished download.
_PIECE = re.compile(r"\.(\d+|a[a-z]|part|crdownload)")
# Pages, pictures, notebooks and mappings, which may quote RDF or be written in its syntax.
_ABOUT_RDF = (".html", ".htm", ".md", ".svg", ".xsl", ".xslt", ".xmp", ".ipynb", ".shex", ".rml")
_SUPPORTED = (
    "Lexygen reads .ttl, .n3, .nt, .nq, .trig, .rdf, .owl and .jsonld,"
    " also as .gz, .bz2 or .xz, or in a .zip or .tar."
)


def rdf_files(paths: Sequence[Path]) -> list[Path]:
    """The given files, and those with RDF in the given folders.

    A folder with a graph in a form that Lexygen does not read is an error.
    """
    return list(dict.fromkeys(file.resolve() for path in paths for file in _files_at(path)))


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise LexygenError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        files = [file for file in _files_under(path) if _holds_rdf(file)]
    elif extension(path) in (*_RDF, *MAYBE_RDF):
        files = [path]
    elif extension(path) in _ARCHIVES:
        files = [path] if _holds_rdf(path) else []
    else:
        raise LexygenError(f"The name of {path} does not tell its format. {_SUPPORTED}")
    if not files:
        raise LexygenError(f"{path} holds no RDF file. {_SUPPORTED}")
    return files


def _files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Unlike `rglob`, this follows links, and passes over no folder that it may not list."""
    if (real := folder.resolve()) in above:
        return
    with reading(folder):
        entries = sorted(entry for entry in folder.iterdir() if not _is_leftover(entry.name))
    for entry in entries:
        if entry.is_dir():
            yield from _files_under(entry, above | {real})
        elif entry.is_file():
            yield entry
        elif extension(entry) in (*_RDF, *_ARCHIVES):
            raise LexygenError(f"{entry} is a link to a file that does not exist.")


def _is_leftover(name: str) -> bool:
    return any(_LEFTOVER.fullmatch(part) for part in PurePath(name).parts)


def extension(path: PurePath) -> str:
    """In lower case, and without that of a compression."""
    name = PurePath(path.name.lower())
    return PurePath(name.stem).suffix if name.suffix in _DECOMPRESSORS else name.suffix


def has_rdf_name(path: PurePath) -> bool:
    return extension(path) in _RDF


def _holds_rdf(file: Path) -> bool:
    return has_rdf_name(file) or any(True for _ in documents(file, found=True))


def documents(path: Path, *, found: bool = False) -> Iterator[Document]:
    """The file, or the RDF in an archive. Each must be read before the next is asked for.

    A file that was `found` in a folder, and not named, may turn out to hold no RDF.
    """
    base_iri = path.resolve().as_uri()
    with reading(path):
        if extension(path) in _ARCHIVES:
            for member, stream in _members(path):
                yield from _document(
                    f"{path}/{member}", stream, f"{base_iri}/{quote(member)}", True
                )
        else:
            with path.open("rb") as stream:
                yield from _document(str(path), stream, base_iri, found)


def _document(name: str, stream: IO[bytes], base_iri: str, found: bool) -> Iterator[Document]:
    path = PurePath(name)
    kind = extension(path)
    if kind not in (*_UNREAD, *_ARCHIVES):
        decompress = _DECOMPRESSORS.get(path.suffix.lower())
        document = Document(name, kind, decompress(stream) if decompress else stream, base_iri)
        if kind in _RDF or not found or (kind in MAYBE_RDF and document.looks_like_rdf):
            yield document
            return
        if not _is_misnamed(path, document):
            return
    raise LexygenError(
        f"{name} would be left out of the graph. {_SUPPORTED}"
        " Unpack, convert or rename it, or move it elsewhere."
    )


def _is_misnamed(path: PurePath, document: Document) -> bool:
    """Such as `dump.nt.001` and `export.txt`."""
    is_piece = _PIECE.fullmatch(path.suffix) and has_rdf_name(PurePath(path.stem))
    return bool(is_piece) or (document.looks_like_rdf and extension(path) not in _ABOUT_RDF)


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Read as streams, so that no name in an archive can reach the disk."""
    if extension(archive) != ".zip":
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and not _is_leftover(member.name):
                    yield member.name, cast(IO[bytes], tar.extractfile(member))
        return
    with zipfile.ZipFile(archive) as zipped:
        for entry in zipped.infolist():
            if not entry.is_dir() and not _is_leftover(entry.filename):
                try:
                    stream = zipped.open(entry)
                except RuntimeError as error:
                    # It needs a password, or a method of compression that Python lacks.
                    raise LexygenError(
                        f"{archive}/{entry.filename} could not be read. Unpack the archive first."
                    ) from error
                with stream:
                    yield entry.filename, stream


def read_quads(path: Path, prefixes: dict[str, str] | None = None) -> Iterator[Quad]:
    """The file's quads, bad IRIs included. Its prefixes are added to `prefixes` at the end.

    Oxigraph's parsers fetch neither JSON-LD contexts nor XML entities.
    """
    for document in documents(path):
        with document.opened() as content:
            parser = parse(
                content,
                document.syntax,
                base_iri=document.base_iri,
                rename_blank_nodes=True,
                lenient=True,
            )
            yield from parser
            if prefixes is not None:
                prefixes.update(parser.prefixes)
