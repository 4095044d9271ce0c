"""The names and layout of one query: prefixes, variables, paths and nested groups."""

import re
from collections import Counter
from collections.abc import Iterable

from ...kg.rdf.terms import RDF, RDFS, XSD, Iri, Literal, Term, local_name, write_term
from ...kg.support.folding import fold
from ...kg.view.definitions import Definition, Routes
from ...kg.view.patterns import PatternWriter
from ...kg.view.view import AS_STORED, View
from ..meaning.paths import Leg, Path, Repeat, Step

Lines = list[str]

_SAFE_LOCAL = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_BARE_NUMBER = {
    XSD + "integer": re.compile(r"-?[0-9]+"),
    XSD + "decimal": re.compile(r"-?[0-9]+\.[0-9]+"),
}
_VARIABLE = re.compile(r"\?\w+")
_WORD_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_IN_VARIABLE = re.compile(r"[^a-z0-9]+")


def block(opening: str, lines: Iterable[str], closing: str = "") -> Lines:
    inner = (f"  {line}" for line in _triples_before_binds(lines))
    return [f"{opening} {{".lstrip(), *inner, f"}} {closing}".rstrip()]


def _triples_before_binds(lines: Iterable[str]) -> Lines:
    """A triple moves ahead of the BINDs before it with which it shares no variable.

    Behind a BIND, Oxigraph takes time quadratic in the matches to join it.
    """
    ordered: Lines = []
    for line in lines:
        place = len(ordered)
        if line.startswith("?") and line.endswith(" ."):
            for at in reversed(range(place)):
                earlier = ordered[at]
                if not (earlier.startswith(("BIND(", "FILTER(")) and earlier.endswith(")")):
                    break
                if earlier.startswith("BIND("):
                    if set(_VARIABLE.findall(earlier)) & set(_VARIABLE.findall(line)):
                        break
                    place = at
        ordered.insert(place, line)
    return ordered


def optional(lines: Lines) -> Lines:
    """Oxigraph would run a nested OPTIONAL of several triples whole, and anew for each row."""
    nested = lines[lines.index("OPTIONAL {") :] if "OPTIONAL {" in lines else []
    triples = sum(line.endswith(" .") for line in nested)
    if triples > sum(line.endswith("OPTIONAL {") for line in nested):
        lines = block("SELECT * WHERE", lines)
    return block("OPTIONAL", lines)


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
    """Terms of the view are written out as the patterns that define them."""

    def __init__(self, view: View) -> None:
        self._view, self._defined = view, PatternWriter(self)
        known = {**view.prefixes, "xsd": XSD}
        self._prefix_of = {namespace: prefix for prefix, namespace in known.items()}
        self._used: dict[str, str] = {}
        self._variables: Counter[str] = Counter()

    def prologue(self) -> Lines:
        return [f"PREFIX {p}: {write_term(Iri(space))}" for p, space in sorted(self._used.items())]

    def variable(self, hint: str) -> str:
        """A fresh variable, named so that it can head a column of the result."""
        words = _WORD_SEAM.sub(" ", local_name(hint.removesuffix(AS_STORED))).lower()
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
        lines = self._defined.link(self._view.routes(step.property), subject, value)
        if "UNION {" in lines and is_variable(start) and not is_variable(end):
            # Oxigraph would run the branches from the constant anew for each member of a class.
            return subselect(f"DISTINCT {start}", lines)
        return lines

    def repeat(self, start: str, path: Path, end: str) -> Lines:
        """For what plain triples cannot say: a path that repeats, or that may stay where it is."""
        if all(self._defined.path(self._view.routes(step.property)) for step in path.steps):
            lines = [f"{start} {self._property_path(path)} {end} ."]
            free = list(filter(is_variable, (start, end)))
            # Joined to other patterns, a path to a constant loses rows on Virtuoso.
            return subselect(f"DISTINCT {free[0]}", lines) if len(free) == 1 else lines
        return union([self._leg_by_leg(start, legs, end) for legs in path.sequences])

    def _leg_by_leg(self, start: str, legs: tuple[Leg, ...], end: str) -> Lines:
        """For properties whose definitions no property path can hold."""
        if not legs:
            return [f"{start} {self.iri(RDF + 'nil')}? {end} ."]
        nodes, lines = [start, *(self.variable("via") for _ in legs[1:]), end], []
        for leg, here, there in zip(legs, nodes, nodes[1:], strict=False):
            if isinstance(leg, Repeat):
                lines += self._defined.chain(self._as_one(leg.path), here, there)
            elif isinstance(leg, Step):
                lines += self.step(here, leg, there)
        return lines

    def _as_one(self, path: Path) -> Definition:
        view = self._view
        steps = [[(step.property, step.inverse) for step in it.steps] for it in path.options]
        depths = (
            view.definitions[s.property].depth for s in path.steps if s.property in view.definitions
        )
        return Definition(tuple(r for way in steps for r in view.along(way)), depth=max(depths))

    def typed(self, node: str, classes: Iterable[str]) -> Lines:
        by_routes: dict[Routes, list[str]] = {}
        branches = []
        for membership in map(self._view.membership, dict.fromkeys(classes)):
            if membership.value:
                by_routes.setdefault(membership.routes, []).append(self.iri(membership.value))
            else:
                branches.append(self._defined.member(membership, node))
        for routes, iris in by_routes.items():
            if len(iris) < 4:
                branches += [self._defined.link(routes, node, iri) for iri in iris]
            else:
                kind = self.variable("type")
                listed = f"VALUES {kind} {{ {' '.join(iris)} }}"
                branches.append([listed, *self._defined.link(routes, node, kind)])
        return union(branches)

    def typed_below(self, node: str, classes: Iterable[str]) -> Lines:
        """For a class with too many subclasses to list."""
        kind, parent = self.variable("type"), self.iri(RDFS + "subClassOf")
        kinds = union([[f"{kind} {parent}* {self.iri(iri)} ."] for iri in classes])
        return [*subselect(f"DISTINCT {kind}", kinds), f"{node} a {kind} ."]

    def has_class(self, node: str, kind: str, like: str) -> Lines:
        """Binds `kind` to the node's classes, stated in the way that the class `like` is."""
        return self._defined.link(self._view.membership(like).routes, node, kind)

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
            text = self._defined.path(self._view.routes(leg.property)) or ""
            return "^" * leg.inverse + (
                f"({text})" if leg.property in self._view.definitions else text
            )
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
