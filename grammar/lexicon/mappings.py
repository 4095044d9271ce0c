"""How the synsem module ties a frame's arguments to the terms of an ontology."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..meaning.nodes import ANYTHING, Things, narrowed
from ..meaning.paths import SELF, Path, chain, inverse
from .problems import EntryError
from .references import relation_of, things_of
from .triples import Node, Triples

SUBJECTS = ("subject", "copulativeArg", "copulativeSubject")
COMPLEMENTS = (
    *("prepositionalAdjunct", "prepositionalArg", "prepositionalObject"),
    *("possessiveAdjunct", "complement"),
)
ARGUMENTS = (*SUBJECTS, *COMPLEMENTS, "directObject", "indirectObject", "attributiveArg", "synArg")
BINDINGS = ("subjOfProp", "objOfProp", "isA")
PARTS = ("submap", "subsense")
_PART_LIMIT = 50


@dataclass
class Arguments:
    subject: Node | None
    object: Node | None
    complements: list[Node]

    @classmethod
    def of(cls, triples: Triples, frame: Node | None) -> "Arguments":
        """Of arguments with no stated function, those with a marker are complements."""
        subjects, complements = triples.all(frame, *SUBJECTS), triples.all(frame, *COMPLEMENTS)
        objects = triples.all(frame, "directObject")
        stated = triples.all(frame, *ARGUMENTS[:-1])
        others = [node for node in triples.all(frame, "synArg") if node not in stated]
        complements += [node for node in others if triples.one(node, "marker")]
        complements += [n for n in triples.all(frame, "indirectObject") if triples.one(n, "marker")]
        unmarked = [node for node in others if node not in complements]
        if len(unmarked) > 1:
            raise EntryError("Say which synArg is the subject, with lexinfo:subject.")
        (objects if subjects else subjects).extend(unmarked)
        return cls(next(iter(subjects), None), next(iter(objects), None), complements)


def maps_of(triples: Triples, sense: Node, frames: list[Node]) -> list[Node]:
    """The sense and its ontology maps. A map may be tied to it by its arguments alone."""
    maps = [sense, *triples.subjects("ontoMapping", sense), *triples.all(sense, "ontoMapping")]
    if any(triples.one(node, *BINDINGS, *PARTS) for node in maps):
        return list(dict.fromkeys(maps))
    arguments = {node for frame in frames for node in triples.all(frame, *ARGUMENTS)}
    binding = (m for name in BINDINGS for node in arguments for m in triples.subjects(name, node))
    free = [
        node
        for node in dict.fromkeys(binding)
        if arguments.issuperset(triples.all(node, *BINDINGS))
        and not triples.one(node, "reference", "ontoMapping")
        and not any(triples.subjects(name, node) for name in ("sense", "ontoMapping", *PARTS))
    ]
    subjects, objects = ({n for m in free for n in triples.all(m, name)} for name in BINDINGS[:2])
    if subjects & objects:
        raise EntryError("Two ontology maps bind its arguments in opposite ways. Give it a sense.")
    return maps + free


def parts_of(triples: Triples, maps: list[Node]) -> list[Node]:
    """The submaps or subsenses, at any depth."""
    parts = list(dict.fromkeys(part for node in maps for part in triples.all(node, *PARTS)))
    for part in parts:
        parts += [inner for inner in triples.all(part, *PARTS) if inner not in parts]
        if len(parts) > _PART_LIMIT:
            raise EntryError(f"A sense may have at most {_PART_LIMIT} parts.")
    return parts


@dataclass
class ComplexSense:
    """A small graph, whose nodes are arguments and whose edges are the parts' properties."""

    links: list[tuple[Node, Path, Node]] = field(default_factory=list)
    conditions: dict[Node, Things] = field(default_factory=dict)

    @classmethod
    def of(
        cls, triples: Triples, parts: list[Node], class_: Node | None, arguments: set[Node]
    ) -> "ComplexSense":
        """`class_` is the whole sense's reference: the class of the event that no word names."""
        sense = cls()
        for part in parts:
            reference = triples.one(part, "reference")
            for node in triples.all(part, "isA"):
                sense._narrow(node, things_of(triples, reference))
            for start in triples.all(part, "subjOfProp"):
                path = relation_of(triples, reference)
                sense.links += [(start, path, end) for end in triples.all(part, "objOfProp")]
        events = {start for start, _, _ in sense.links} - arguments
        if class_ and len(events) == 1:
            sense._narrow(events.pop(), things_of(triples, class_))
        return sense

    def _narrow(self, node: Node, things: Things) -> None:
        self.conditions[node] = self.conditions.get(node, ANYTHING).plus(*things.conditions)

    def between(self, start: Node | None, end: Node | None) -> Path | None:
        """The shortest way, with the conditions on the nodes along it."""
        if start is None:
            return None
        reached = {start: narrowed(SELF, self.conditions.get(start, ANYTHING))}
        waiting = [start]
        for node in waiting:
            for path, other in self._around(node):
                if other not in reached:
                    there = self.conditions.get(other, ANYTHING)
                    reached[other] = narrowed(chain(reached[node], path), there)
                    waiting.append(other)
        return reached.get(end) if end and end != start else None

    def _around(self, node: Node) -> Iterator[tuple[Path, Node]]:
        for start, path, end in self.links:
            if node in (start, end):
                yield (path, end) if node == start else (inverse(path), start)
