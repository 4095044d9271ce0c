"""Reading RDF files."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from pyoxigraph import Quad, RdfFormat, parse

from ..errors import LexygenError

_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_ENTITY_LIMIT = 100_000
_SUPPORTED = f"Lexygen reads {', '.join(_FORMATS)}, gzipped or not."


def rdf_files(paths: Sequence[Path]) -> list[Path]:
    """The given files, and the RDF files anywhere in the given folders."""
    return list(dict.fromkeys(file.resolve() for path in paths for file in _files_at(path)))


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise LexygenError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        file_format(path)
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if _extension(file) in _FORMATS
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise LexygenError(f"{path} holds no RDF file. {_SUPPORTED}")
    return files


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def file_format(path: Path) -> RdfFormat:
    if _extension(path) not in _FORMATS:
        raise LexygenError(f"The name of {path} does not tell its format. {_SUPPORTED}")
    return _FORMATS[_extension(path)]


@contextmanager
def open_rdf(path: Path) -> Iterator[IO[bytes]]:
    """The file's content. Whatever goes wrong while it is parsed becomes a LexygenError."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with cast(io.BufferedReader, opener(path, "rb")) as stream:
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            if file_format(path) == RdfFormat.RDF_XML:
                _check_entities(stream)
            yield stream
    except SyntaxError as error:
        raise LexygenError(_syntax_message(path, error.msg)) from error
    except (OSError, EOFError, zlib.error) as error:
        raise LexygenError(f"{path} could not be read: {error}") from error


def _check_entities(stream: IO[bytes]) -> None:
    """Oxigraph expands XML entities within entities without bound, and then aborts the process."""
    start = stream.tell()
    head = stream.read(2**20)
    stream.seek(start)
    sizes: dict[bytes, int] = {}
    for name, value in re.findall(rb"<!ENTITY\s+(\S+)\s+([^<]*)", head):
        sizes[name] = len(value) + sum(sizes.get(n, 0) for n in re.findall(rb"&([^&;]+);", value))
        if sizes[name] > _ENTITY_LIMIT:
            raise SyntaxError(f"an entity is longer than the limit of {_ENTITY_LIMIT:,} bytes")


def _syntax_message(path: Path, cause: str) -> str:
    if "LoadDocumentCallback" in cause:
        return (
            f"{path} names its @context by URL, and Lexygen fetches no remote context. Paste it in."
        )
    message = f"{path} is not valid {file_format(path).name}: {cause[:300]}"
    if "UTF-8" in cause:
        return f"{message}. Save it as UTF-8."
    if file_format(path) == RdfFormat.RDF_XML:
        return f"{message}. If it is Turtle, name it .ttl; if OWL/XML, save it as RDF/XML."
    return message


def base_iri(path: Path) -> str:
    return path.resolve().as_uri()


def read_quads(path: Path, prefixes: dict[str, str] | None = None) -> Iterator[Quad]:
    """The file's quads, bad IRIs included. Its prefixes are added to `prefixes` at the end.

    Oxigraph's parsers fetch neither JSON-LD contexts nor XML entities.
    """
    with open_rdf(path) as stream:
        parser = parse(
            stream,
            file_format(path),
            base_iri=base_iri(path),
            rename_blank_nodes=True,
            lenient=True,
        )
        yield from parser
        if prefixes is not None:
            prefixes.update(parser.prefixes)
