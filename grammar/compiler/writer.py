"""The names and layout of one query: prefixes, variables, paths and nested groups."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ...kg.rdf.terms import XSD, Iri, Literal, Term, local_name, write_term
from ...kg.support.folding import fold
from ..meaning.paths import Leg, Path, Repeat, Step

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


def is_variable(node: str) -> bool:
    return node.startswith("?")


def stem(variable: str) -> str:
    """The variable's name without the number that tells it from its namesakes."""
    return variable.strip("?").split("__")[0] if is_variable(variable) else "value"


def filters(tests: Iterable[str]) -> Lines:
    unique = dict.fromkeys(tests)
    return [f"FILTER({' && '.join(unique)})"] if unique else []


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

    def step(self, start: str, step: Step, end: str) -> Lines:
        subject, value = (end, start) if step.inverse else (start, end)
        return [f"{subject} {self.iri(step.property)} {value} ."]

    def repeat(self, start: str, path: Path, end: str) -> Lines:
        """For what plain triples cannot say: a path that repeats, or that may stay where it is."""
        return [f"{start} {self._property_path(path)} {end} ."]

    def typed(self, node: str, classes: Iterable[str]) -> Lines:
        iris = list(dict.fromkeys(map(self.iri, classes)))
        if len(iris) < 4:
            return union([[f"{node} a {iri} ."] for iri in iris])
        kind = self.variable("type")
        return [f"VALUES {kind} {{ {' '.join(iris)} }}", f"{node} a {kind} ."]

    def cast(self, datatype: str, value: str) -> str:
        return f"{self.iri(XSD + datatype)}({value})"

    def _property_path(self, path: Path) -> str:
        moving = [legs for legs in path.sequences if legs]
        text = "|".join("/".join(map(self._leg, legs)) for legs in moving)
        if len(moving) == len(path.sequences):
            return text
        is_repeat = len(moving) == 1 and len(moving[0]) == 1 and text.endswith("+")
        return text[:-1] + "*" if is_repeat else f"({text})?"

    def _leg(self, leg: Leg) -> str:
        if isinstance(leg, Step):
            return "^" * leg.inverse + self.iri(leg.property)
        assert isinstance(leg, Repeat)
        text = self._property_path(leg.path)
        return f"{text}+" if leg.path.is_step else f"({text})+"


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
