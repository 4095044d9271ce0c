"""One RDF document, unpacked: its syntax, its encoding, and what to say if it cannot be parsed."""

import codecs
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from pyoxigraph import RdfFormat

from ..errors import LexygenError
from .json_ld import with_known_contexts

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".turtle": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".ntriples": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".nquads": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
}
# Editors save any syntax under these names.
ANY_SYNTAX = (".owl", ".rdf", ".rdfs")
# Most files with these names hold no RDF.
MAYBE_RDF = {".xml": RdfFormat.RDF_XML, ".json": RdfFormat.JSON_LD}
HEAD_BYTES = 2**20

_ENTITY_LIMIT = 100_000
_XML_DECLARATION = re.compile(r"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""")
_XML = re.compile(r"\s*<([?!]|[\w:.-]+\s+[\w:.-]+\s*=|(?i:html)>)")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_RDF_SIGNS = {
    RdfFormat.RDF_XML: re.compile(r"<([\w.-]+:)?RDF\s"),
    RdfFormat.JSON_LD: re.compile(r'"@(context|graph|id)"\s*:'),
    RdfFormat.TURTLE: re.compile(
        r"\A(\s*+#.*+)*+\s*(@prefix\s|@base\s|(<\w+:[^\s>]*>|_:\S+)\s+<\w+:[^\s>]*>\s)"
    ),
}
_OTHER_OWL = {
    "OWL/XML": re.compile(r"\A(\s|<[?!][^<>]*+>?|\]>)*+<(owl:)?Ontology\s"),
    "OWL's functional syntax": re.compile(r"\A(\s*+#.*+)*+\s*(Prefix|Ontology)\s*\("),
    "OWL's Manchester syntax": re.compile(r"\A(\s*+#.*+)*+\s*(Prefix|Ontology):\s"),
}
_UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError)


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Makes a LexygenError of a failure to read or unpack."""
    try:
        yield
    except (*_UNPACKING_ERRORS, *_ARCHIVE_ERRORS) as error:
        raise LexygenError(f"{name} could not be read: {error}") from error


class Document:
    """A file, or a member of an archive. `extension` is that of its name without compression."""

    def __init__(self, name: str, extension: str, stream: IO[bytes], base_iri: str) -> None:
        self.name = name
        self.base_iri = base_iri
        self._extension = extension
        self._stream = io.BufferedReader(cast(Any, stream), HEAD_BYTES)
        with reading(name):
            start = self._stream.peek(HEAD_BYTES)
        # It reads any byte-order mark, and has nothing to do with JSON.
        self._encoding: str = json.detect_encoding(start)
        self.head = start.decode(self._encoding, errors="replace")

    @property
    def syntax(self) -> RdfFormat:
        if syntax := (SYNTAXES | MAYBE_RDF).get(self._extension):
            return syntax
        if _XML.match(self.head):
            return RdfFormat.RDF_XML
        return RdfFormat.JSON_LD if _JSON.match(self.head) else RdfFormat.TURTLE

    @property
    def looks_like_rdf(self) -> bool:
        is_other_owl = any(sign.match(self.head) for sign in _OTHER_OWL.values())
        return is_other_owl or bool(_RDF_SIGNS[self.syntax].search(self.head))

    @contextmanager
    def opened(self) -> Iterator[IO[bytes] | IO[str]]:
        """The content, once, as Oxigraph takes it. A failure to parse it is a LexygenError."""
        for syntax, sign in _OTHER_OWL.items():
            if sign.match(self.head):
                raise LexygenError(f"{self.name} is in {syntax}. Save it as RDF/XML or Turtle.")
        try:
            with reading(self.name):
                yield self._content()
        except SyntaxError as error:
            raise LexygenError(self._syntax_message(error.msg)) from error
        except UnicodeError as error:
            raise LexygenError(f"{self.name} could not be decoded: {error}") from error

    def _content(self) -> IO[bytes] | IO[str]:
        if self.syntax == RdfFormat.JSON_LD and "schema.org" in self.head:
            return io.BytesIO(with_known_contexts(self._stream.read()).encode())
        encoding, declaration = self._encoding, None
        if self.syntax == RdfFormat.RDF_XML:
            _check_entities(self.head)
            declaration = _XML_DECLARATION.match(self.head)
            if declaration and encoding == "utf-8":
                encoding = _codec(declaration[1])
        if encoding == "utf-8" and (not declaration or declaration[1].lower() == "utf-8"):
            return self._stream
        text = io.TextIOWrapper(self._stream, encoding, newline="")
        if declaration:
            # Oxigraph refuses a declaration that names any encoding but UTF-8.
            text.read(self.head.find("?>") + 2)
        return text

    def _syntax_message(self, cause: str) -> str:
        if "LoadDocumentCallback" in cause:
            return (
                f"{self.name} names its @context by URL. Lexygen knows that of schema.org, and"
                " fetches no remote context. Paste it in."
            )
        message = f"{self.name} is not valid {self.syntax.name}: {cause[:300]}"
        if "UTF-8" in cause:
            return f"{message}. Save it as UTF-8."
        if self._extension == ".n3":
            return f"{message}. Of N3, Lexygen reads the part that is Turtle: no rules or formulas."
        return message


def _codec(declared: str) -> str:
    try:
        name = codecs.lookup(declared).name
        # .NET declares UTF-16 for text that is then saved as UTF-8.
        return name if "<?xml".encode(name) == b"<?xml" else "utf-8"
    except LookupError:
        raise SyntaxError(f"its encoding {declared} is not known. Use UTF-8") from None


def _check_entities(head: str) -> None:
    """Oxigraph expands XML entities within entities without bound, and then aborts the process."""
    sizes: dict[str, int] = {}
    for name, value in re.findall(r"<!ENTITY\s+(\S+)\s+([^<]*)", head):
        sizes[name] = len(value) + sum(sizes.get(n, 0) for n in re.findall(r"&([^&;]+);", value))
        if sizes[name] > _ENTITY_LIMIT:
            raise SyntaxError(f"an entity is longer than the limit of {_ENTITY_LIMIT:,} bytes")
