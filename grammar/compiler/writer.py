"""The names and layout of one query: prefixes, variables, paths and nested groups."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ...kg.rdf.terms import XSD, Iri, Literal, Term, local_name, write_term
from ...kg.support.folding import fold
from ..meaning.paths import Path

Lines = list[str]

_SAFE_LOCAL = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_BARE_NUMBER = {
    XSD + "integer": re.compile(r"-?[0-9]+"),
    XSD + "decimal": re.compile(r"-?[0-9]+\.[0-9]+"),
}
_WORD_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_IN_VARIABLE = re.compile(r"[^a-z0-9]+")


def block(opening: str, lines: Iterable[str], closing: str = "") -> Lines:
    return [f"{opening} {{".lstrip(), *(f"  {line}" for line in lines), f"}} {closing}".rstrip()]


def subselect(projection: str, lines: Lines, closing: str = "") -> Lines:
    return block("", block(f"SELECT {projection} WHERE", lines, closing))


class Writer:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        known = {**prefixes, "xsd": XSD}
        self._prefix_of = {namespace: prefix for prefix, namespace in known.items()}
        self._used: dict[str, str] = {}
        self._variables: Counter[str] = Counter()

    def prologue(self) -> Lines:
        return [f"PREFIX {p}: {write_term(Iri(space))}" for p, space in sorted(self._used.items())]

    def variable(self, hint: str) -> str:
        """A fresh variable, named so that it can head a column of the result."""
        words = _WORD_SEAM.sub(" ", local_name(hint)).lower()
        name = _NOT_IN_VARIABLE.sub("_", words if words.isascii() else fold(words))
        name = re.sub(r"^(has|ref)_|_+$|^_+", "", name) or "thing"
        self._variables[name] += 1
        count = self._variables[name]
        return f"?{name}" if count == 1 else f"?{name}__{count}"

    def term(self, term: Term) -> str:
        if isinstance(term, Literal):
            bare = _BARE_NUMBER.get(term.datatype or "")
            return term.value if bare and bare.fullmatch(term.value) else write_term(term)
        return self.iri(term.value)

    def iri(self, iri: str) -> str:
        local = local_name(iri)
        namespace = iri.removesuffix(local)
        prefix = self._prefix_of.get(namespace)
        if prefix is None or not _SAFE_LOCAL.fullmatch(local):
            return write_term(Iri(iri))
        self._used[prefix] = namespace
        return f"{prefix}:{local}"

    def triples(self, start: str, relation: Path, end: str) -> Lines:
        """Plain triples and UNION, which stores plan better than property paths."""
        branches = []
        for path in (option.steps for option in relation.options):
            nodes = [start, *(self.variable("via") for _ in path[1:]), end]
            lines = []
            for step, here, there in zip(path, nodes, nodes[1:], strict=False):
                subject, value = (there, here) if step.inverse else (here, there)
                lines.append(f"{subject} {self.iri(step.property)} {value} .")
            branches.append(lines)
        return union(branches)


def union(branches: list[Lines]) -> Lines:
    if len(branches) == 1:
        return branches[0]
    lines: Lines = []
    for branch in branches:
        opening = "UNION" if lines else ""
        if len(branch) == 1:
            lines.append(f"{opening} {{ {branch[0]} }}".lstrip())
        else:
            lines += block(opening, branch)
    return lines
