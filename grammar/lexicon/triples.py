"""The triples of a lexicon file, looked up by the local names of their predicates.

OntoLex, the older lemon and both versions of LexInfo use the same names in other namespaces.
"""

import io
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, parse

from ...kg.errors import LexygenError
from ...kg.rdf.documents import Document
from ...kg.rdf.files import extension
from ...kg.rdf.terms import RDF, local_name
from .problems import EntryError, Problem

Node = NamedNode | BlankNode | Literal
_ERROR_LIMIT = 100
_LIST_LIMIT = 1000
_STATEMENT = re.compile(r"^[ \t]*(?:<(?:[^>\s]*[#/])?([^>\s#/]+)>|[\w.-]*:(\S+))(?:\s|$)")


class Triples:
    def __init__(self, name: str, content: bytes) -> None:
        self._name = name
        self._content = content
        self._objects: dict[Node, dict[str, list[Node]]] = {}
        self._subjects: dict[tuple[str, Node], list[Node]] = {}
        self._names: dict[NamedNode, str] = {}
        self.problems: list[Problem] = []
        self._parse()
        if self.problems and not self._objects:
            raise LexygenError(str(self.problems[0]))

    def _parse(self) -> None:
        """After a syntax error, Oxigraph's parser goes on with the next statement."""
        path = Path(self._name).absolute()
        document = Document(self._name, extension(path), io.BytesIO(self._content), path.as_uri())
        with document.opened() as content:
            quads = parse(content, document.syntax, base_iri=document.base_iri, lenient=True)
            while len(self.problems) < _ERROR_LIMIT:
                try:
                    for subject, predicate, value, _ in quads:
                        self._add(subject, predicate, value)
                    return
                except SyntaxError as error:
                    place = f"{self._name}:{error.lineno}" if error.lineno else self._name
                    cause = f"Not valid {document.syntax.name}. {error.msg}"
                    self.problems.append(Problem(place, cause))

    def _add(self, subject: Node, predicate: NamedNode, value: Node) -> None:
        name = self._names.get(predicate) or self._names.setdefault(predicate, _name(predicate))
        values = self._objects.setdefault(subject, {}).setdefault(name, [])
        if value not in values[-20:]:
            values.append(value)
            self._subjects.setdefault((name, value), []).append(subject)

    def having(self, *names: str) -> list[Node]:
        return [node for node, found in self._objects.items() if any(n in found for n in names)]

    def all(self, node: Node | None, *names: str) -> list[Node]:
        found = self._objects.get(node, {}) if node else {}
        return [value for name in names for value in found.get(name, ())]

    def one(self, node: Node | None, *names: str) -> Node | None:
        return next(iter(self.all(node, *names)), None)

    def names(self, node: Node | None, name: str) -> list[str]:
        """The local names of the values, such as "plural" for "number"."""
        return [_name(value) for value in self.all(node, name)]

    def subjects(self, name: str, value: Node) -> list[Node]:
        return self._subjects.get((name, value), [])

    def items(self, node: Node | None) -> Iterator[Node]:
        for _ in range(_LIST_LIMIT):
            if node is None or node.value == RDF + "nil":
                return
            yield from self.all(node, "first")[:1]
            node = self.one(node, "rest")
        raise EntryError(f"A list has more than {_LIST_LIMIT} items, or runs in a circle.")

    def place(self, node: Node) -> str:
        """Parsers give no positions, so this is the line on which the node starts a statement."""
        line = self._lines.get(_name(node))
        return f"{self._name}:{line}" if line else self._name

    @cached_property
    def _lines(self) -> dict[str, int]:
        lines: dict[str, int] = {}
        above = "."
        for number, text in enumerate(self._content.decode(errors="replace").split("\n"), 1):
            if not above.endswith((";", ",")) and (match := _STATEMENT.match(text)):
                lines.setdefault(match[1] or match[2], number)
            above = text.strip() or above
        return lines


def _name(node: Node) -> str:
    return local_name(node.value)
