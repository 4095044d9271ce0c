"""What a graph holds: its classes, their properties, and the words that describe them."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from ..rdf.terms import RDFS, Literal

# Stands for the class of nodes that have no rdf:type.
UNTYPED = RDFS + "Resource"


@dataclass
class PropertyPartition:
    """How the members of one class use one property."""

    triples: int = 0
    distinct_subjects: int = 0
    distinct_objects: int = 0
    # Triples by the class of their object (UNTYPED included), and by its datatype.
    object_classes: dict[str, int] = field(default_factory=dict)
    datatypes: dict[str, int] = field(default_factory=dict)


@dataclass
class ClassPartition:
    entities: int = 0
    properties: dict[str, PropertyPartition] = field(default_factory=dict)
    # How many members each other class shares with this one.
    overlaps: dict[str, int] = field(default_factory=dict)
    # The properties that name a member; several are joined, as in given name and family name.
    # Empty if the members have labels.
    naming: tuple[str, ...] = ()


@dataclass
class Description:
    """What the graph and its ontology say about a class or a property."""

    labels: list[Literal] = field(default_factory=list)
    alternative_labels: list[Literal] = field(default_factory=list)
    comments: list[Literal] = field(default_factory=list)
    # Direct rdfs:subClassOf or rdfs:subPropertyOf.
    parents: list[str] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    ranges: list[str] = field(default_factory=list)
    # Words that may mean the term in a question, but do not name it. Only a view has any.
    loose_labels: list[Literal] = field(default_factory=list)


@dataclass
class Profile:
    triples: int = 0
    classes: dict[str, ClassPartition] = field(default_factory=dict)
    # Each property over the whole graph.
    properties: dict[str, PropertyPartition] = field(default_factory=dict)
    descriptions: dict[str, Description] = field(default_factory=dict)
    # Up to 20 distinct literal values of each property.
    samples: dict[str, list[Literal]] = field(default_factory=dict)
    # Prefix to namespace: the one map for queries, shapes and prompts.
    prefixes: dict[str, str] = field(default_factory=dict)
    # If true, the counts are those of a sample, and a property's absence is only a hint.
    sampled: bool = False
    # The distinct subjects; 0 if they were not counted.
    subjects: int = 0

    @property
    def named_classes(self) -> int:
        return len(self.classes.keys() - {UNTYPED})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Profile":
        data = json.loads(text)
        data["classes"] = {iri: _class(fields) for iri, fields in data["classes"].items()}
        data["properties"] = _partitions(data["properties"])
        data["descriptions"] = {
            iri: _description(fields) for iri, fields in data["descriptions"].items()
        }
        data["samples"] = {iri: _literals(values) for iri, values in data["samples"].items()}
        return cls(**data)


def _partitions(data: dict[str, Any]) -> dict[str, PropertyPartition]:
    return {iri: PropertyPartition(**fields) for iri, fields in data.items()}


def _class(data: dict[str, Any]) -> ClassPartition:
    properties = _partitions(data["properties"])
    return ClassPartition(data["entities"], properties, data["overlaps"], tuple(data["naming"]))


def _literals(data: list[dict[str, Any]]) -> list[Literal]:
    return [Literal(**fields) for fields in data]


def _description(data: dict[str, Any]) -> Description:
    for key in ("labels", "alternative_labels", "comments", "loose_labels"):
        data[key] = _literals(data.get(key, []))
    return Description(**data)
