"""What a graph holds: its classes, their properties, and the words that describe them."""

from dataclasses import dataclass, field

from .terms import RDFS, Literal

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
