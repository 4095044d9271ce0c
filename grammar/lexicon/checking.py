"""Holding written entries against the graph: missing terms, and senses that fit no data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from ...kg.errors import QueryError
from ...kg.profile.partitions import UNTYPED, Profile
from ...kg.rdf.terms import XSD, Iri, Literal, write_term
from ...kg.sparql.prefixes import shorten
from ...kg.stores.graph import Graph
from ..language.entry import Entry, Frame, Sense
from ..meaning.nodes import Operator
from ..meaning.paths import SELF, Path, inverse
from .notation import write_classes, write_meaning, write_relation
from .problems import Problem


def check_entries(entries: Iterable[Entry], graph: Graph, profile: Profile) -> list[Problem]:
    findings = cache(_Checker(graph, profile).findings)
    problems = (
        Problem(entry.source or entry.word.lemma, cause)
        for entry in entries
        for cause in findings(entry.frame, entry.sense)
    )
    return list(dict.fromkeys(problems))


class _Checker:
    def __init__(self, graph: Graph, profile: Profile) -> None:
        self._graph = graph
        self._profile = profile
        self._exists = cache(self._matches)
        self._children: dict[str, list[str]] = {}
        for iri, description in profile.descriptions.items():
            for parent in description.parents:
                self._children.setdefault(parent, []).append(iri)

    def findings(self, frame: Frame, sense: Sense) -> list[str]:
        try:
            return list(self._missing(sense)) or list(self._misfits(frame, sense))
        except QueryError as error:
            return [f"This could not be checked. {error}"]

    def _missing(self, sense: Sense) -> Iterator[str]:
        """A sampled profile may lack a term that the graph has, so the graph has the last word."""
        profile = self._profile
        for iri in dict.fromkeys(step.property for step in sense.relation.steps):
            if iri not in profile.properties and not self._exists(f"?s {_written(iri)} ?o"):
                yield f"The graph does not use the property {self._short(iri)}."
        for iri in dict.fromkeys(sense.start_classes + sense.end_classes):
            is_profiled = any(name in profile.classes for name in self._family((iri,)))
            if not is_profiled and not self._exists(f"?s a {_written(iri)}"):
                yield f"Nothing in the graph is of the class {self._short(iri)}."
        if isinstance(sense.value, Iri):
            name = write_term(sense.value)
            if not self._exists(f"{{ {name} ?p ?o }} UNION {{ ?s ?p {name} }}"):
                yield f"The graph does not mention {self._short(sense.value.value)}."

    def _misfits(self, frame: Frame, sense: Sense) -> Iterator[str]:
        paths = [path for path in sense.relation.options if path != SELF]
        if not paths or any(self._fits(frame, sense, path) for path in paths):
            return
        prefixes = self._profile.prefixes
        turned = replace(sense, relation=inverse(sense.relation))
        if any(self._fits(frame, turned, path) for path in turned.relation.options if path != SELF):
            written = write_relation(sense.relation, prefixes)
            yield (
                f"The direction of {written} fits no data{self._between(sense)}, but its reverse "
                f"does: {write_meaning(turned, frame, prefixes)}"
            )
        elif frame is Frame.GRADABLE:
            relation = write_relation(sense.relation, prefixes)
            yield f"{relation} leads to no number or date{self._between(sense)}."
        else:
            yield f"No data fits {write_meaning(sense, frame, prefixes)}{self._between(sense)}."

    def _between(self, sense: Sense) -> str:
        ends = (("from", sense.start_classes), ("to", sense.end_classes))
        prefixes = self._profile.prefixes
        return "".join(f" {word} {write_classes(iris, prefixes)}" for word, iris in ends if iris)

    def _fits(self, frame: Frame, sense: Sense, path: Path) -> bool:
        nodes = ["?start", *(f"?via{n}" for n in range(1, path.length)), "?end"]
        patterns = [
            f"{end if step.inverse else start} {_written(step.property)} "
            f"{start if step.inverse else end} ."
            for step, start, end in zip(path.steps, nodes, nodes[1:], strict=False)
        ]
        patterns += self._typed("?start", sense.start_classes) + self._typed(
            "?end", sense.end_classes
        )
        if frame in (Frame.NOUN_PP, Frame.GRADABLE):
            patterns.append("FILTER(!isLiteral(?start))")
        if frame is Frame.GRADABLE:
            patterns.append('FILTER(isLiteral(?end) && REGEX(STR(?end), "^[-+]?[.]?[0-9]"))')
        if sense.value is not None:
            patterns.append(f"FILTER({_condition(sense)})")
        return self._exists(" ".join(patterns))

    def _typed(self, variable: str, classes: tuple[str, ...]) -> list[str]:
        if not classes or UNTYPED in classes:
            return []
        names = ", ".join(map(_written, self._family(classes)))
        return [
            f"FILTER EXISTS {{ {variable} a {variable}Class FILTER({variable}Class IN ({names})) }}"
        ]

    def _family(self, classes: tuple[str, ...]) -> list[str]:
        """The classes, and those of their subclasses that have members."""
        family = dict.fromkeys(classes)
        waiting = list(classes)
        while waiting:
            new = [iri for iri in self._children.get(waiting.pop(), ()) if iri not in family]
            family.update(dict.fromkeys(new))
            waiting += new
        return [iri for iri in family if iri in classes or iri in self._profile.classes]

    def _matches(self, pattern: str) -> bool:
        return bool(self._graph.query(f"ASK {{ {pattern} }}", trusted=True).boolean)

    def _short(self, iri: str) -> str:
        return shorten(iri, self._profile.prefixes)


def _written(iri: str) -> str:
    return write_term(Iri(iri))


def _condition(sense: Sense) -> str:
    value, sign = sense.value, sense.operator
    assert value is not None
    if isinstance(value, Literal) and value.datatype == XSD + "gYear":
        return f"SUBSTR(STR(?end), 1, 4) {sign} {write_term(Literal(value.value))}"
    if isinstance(value, Literal) and not value.datatype and sign is Operator.EQUAL:
        return f"STR(?end) = {write_term(Literal(value.value))}"
    return f"?end {sign} {write_term(value)}"
