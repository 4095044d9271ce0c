"""What a lexical sense refers to: a term of the graph, or an OWL expression made of such terms."""

from functools import reduce

from pyoxigraph import Literal as RdfLiteral
from pyoxigraph import NamedNode

from ...kg.rdf.terms import OWL, XSD, Iri, Literal, Term, is_valid_iri
from ..language.entry import Sense
from ..meaning.nodes import Operator
from ..meaning.paths import SELF, Path, chain, either, inverse
from .lemon_terms import FACETS, LOW_DEGREES, classes_among
from .notation import limited
from .problems import EntryError
from .triples import Node, Triples

DEPTH_LIMIT = 8


def term_of(node: Node | None) -> Term:
    if isinstance(node, RdfLiteral):
        is_plain = node.language or node.datatype.value == XSD + "string"
        return Literal(node.value, None if is_plain else node.datatype.value, node.language)
    return Iri(_iri(node))


def _iri(node: Node | None) -> str:
    if not isinstance(node, NamedNode):
        raise EntryError("The sense refers to an expression that Lexygen does not read.")
    if not is_valid_iri(node.value):
        raise EntryError(f"{node.value!r} is not an IRI.")
    return node.value


def _deeper(depth: int) -> int:
    if depth >= DEPTH_LIMIT:
        raise EntryError(f"The sense is nested more than {DEPTH_LIMIT} deep.")
    return depth + 1


def relation_of(triples: Triples, node: Node | None, depth: int = 0) -> Path:
    """OWL has no union of properties, so SHACL's paths are read too."""
    depth = _deeper(depth)
    if steps := triples.one(node, "propertyChainAxiom"):
        relations = (relation_of(triples, step, depth) for step in triples.items(steps))
        return reduce(lambda first, second: limited(chain(first, second)), relations, SELF)
    if options := triples.one(node, "alternativePath", "unionOf"):
        relations = (relation_of(triples, option, depth) for option in triples.items(options))
        return limited(either(relations))
    if isinstance(node, NamedNode):
        return Path.along(_iri(node))
    if other := triples.one(node, "inverseOf", "inversePath"):
        return inverse(relation_of(triples, other, depth))
    if triples.one(node, "zeroOrOnePath") == NamedNode(OWL + "bottomObjectProperty"):
        return SELF
    return Path.along(_iri(node))


def classes_of(triples: Triples, nodes: list[Node], depth: int = 0) -> list[str]:
    classes = []
    for node in nodes:
        if members := triples.one(node, "unionOf"):
            classes += classes_of(triples, list(triples.items(members)), _deeper(depth))
        else:
            classes.append(_iri(node))
    return classes


def scale_of(triples: Triples, node: Node) -> Sense:
    is_low = bool(LOW_DEGREES.intersection(triples.names(node, "degree")))
    kinds = triples.names(node, "type") + triples.names(node, "subClassOf")
    covariant = not (is_low or "ContravariantScalar" in kinds)
    return Sense(relation_of(triples, triples.one(node, "boundTo") or node), covariant=covariant)


def description_of(triples: Triples, node: Node) -> Sense:
    """A class, a union of classes, a restriction, or a class with one restriction."""
    node = triples.one(node, "equivalentClass") or node
    parts = list(triples.items(triples.one(node, "intersectionOf"))) or [node]
    restrictions = [part for part in parts if triples.one(part, "onProperty")]
    others = [part for part in parts if part not in restrictions]
    if len(restrictions) > 1 or len(others) > 1:
        raise EntryError("A sense may have one class and one restriction.")
    classes = classes_of(triples, others)
    if not restrictions:
        return Sense(start_classes=tuple(classes))
    relation = relation_of(triples, triples.one(restrictions[0], "onProperty"))
    if value := triples.one(restrictions[0], "hasValue"):
        return Sense(relation, classes_among(classes), value=term_of(value))
    values = triples.one(restrictions[0], "someValuesFrom")
    if limit := _limit(triples, values):
        return Sense(relation, classes_among(classes), operator=limit[0], value=limit[1])
    if values is None:
        raise EntryError("A restriction needs owl:hasValue or owl:someValuesFrom.")
    return Sense(relation, classes_among(classes), classes_among(classes_of(triples, [values])))


def _limit(triples: Triples, values: Node | None) -> tuple[Operator, Term] | None:
    excluded = triples.one(triples.one(values, "complementOf", "datatypeComplementOf"), "oneOf")
    limits = [(Operator.UNEQUAL, term_of(value)) for value in triples.items(excluded)] + [
        (operator, term_of(value))
        for facet in triples.items(triples.one(values, "withRestrictions"))
        for name, operator in FACETS.items()
        for value in triples.all(facet, name)
    ]
    if len(limits) > 1:
        raise EntryError("A restriction may have one limit.")
    return limits[0] if limits else None
