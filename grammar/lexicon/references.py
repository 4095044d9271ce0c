"""What a lexical sense refers to: a term of the graph, or an OWL expression made of such terms."""

from contextlib import suppress
from functools import reduce

from pyoxigraph import Literal as RdfLiteral
from pyoxigraph import NamedNode

from ...kg.rdf.terms import OWL, XSD, Iri, Literal, Term, is_valid_iri
from ..language.entry import Sense
from ..meaning.nodes import ANYTHING, IsA, Not, OneOf, Operator, Related, Things, narrowed
from ..meaning.paths import SELF, Path, chain, either, inverse
from .lemon_terms import FACETS, LOW_DEGREES, OPERATIONS, classes_among
from .notation import sense_of_things
from .path_reader import FUNCTIONS, aggregation, calculation, limited, passing, repetition
from .problems import EntryError
from .triples import Node, Triples

DEPTH_LIMIT = 16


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
    """OWL has no union or repetition of properties and no arithmetic, so SHACL's are read too."""
    depth = _deeper(depth)

    def each(items: Node) -> list[Path]:
        return [relation_of(triples, item, depth) for item in triples.items(items)]

    if steps := triples.one(node, "propertyChainAxiom") or (triples.one(node, "first") and node):
        return reduce(lambda first, second: limited(chain(first, second)), each(steps), SELF)
    if options := triples.one(node, "alternativePath", "unionOf"):
        return limited(either(each(options)))
    if isinstance(node, NamedNode):
        return SELF if node.value == OWL + "bottomObjectProperty" else Path.along(_iri(node))
    if other := triples.one(node, "inverseOf", "inversePath"):
        return inverse(relation_of(triples, other, depth))
    if other := triples.one(node, "zeroOrOnePath"):
        return either((relation_of(triples, other, depth), SELF))
    if other := triples.one(node, "oneOrMorePath", "zeroOrMorePath"):
        or_none = not triples.one(node, "oneOrMorePath")
        return repetition(relation_of(triples, other, depth), or_none=or_none)
    if other := triples.one(node, "values"):
        return _calculated(triples, other, depth)
    # OWL's way to make a property of a class: it links each member with itself.
    for restriction in triples.subjects("onProperty", node) if node else ():
        if triples.one(restriction, "hasSelf"):
            class_ = triples.one(restriction, "equivalentClass")
            return narrowed(SELF, things_of(triples, class_, depth))
    return Path.along(_iri(node))


def _calculated(triples: Triples, node: Node, depth: int) -> Path:
    for name, operation in OPERATIONS.items():
        if len(parts := list(triples.items(triples.one(node, name)))) == 2:
            left, right = (_operand(triples, part, _deeper(depth)) for part in parts)
            return calculation(operation, left, right)
    for name, function in FUNCTIONS.items():
        if values := triples.one(node, name):
            return aggregation(function, _calculated(triples, values, _deeper(depth)))
    return relation_of(triples, triples.one(node, "path"), depth)


def _operand(triples: Triples, node: Node, depth: int) -> Path | Literal:
    if not isinstance(node, RdfLiteral):
        return _calculated(triples, node, depth)
    with suppress(ValueError):
        float(node.value)
        return Literal(node.value, node.datatype.value)
    raise EntryError(f"{node.value!r} is not a number.")


def things_of(triples: Triples, node: Node | None, depth: int = 0) -> Things:
    """The members of a class expression, or the values of a datatype."""
    depth = _deeper(depth)
    if parts := triples.one(node, "intersectionOf"):
        every = (things_of(triples, part, depth) for part in triples.items(parts))
        return Things(tuple(condition for things in every for condition in things.conditions))
    if other := triples.one(node, "complementOf", "datatypeComplementOf"):
        excluded = things_of(triples, other, depth)
        if isinstance(excluded.only, OneOf):
            return passing(Operator.UNEQUAL, excluded.only.terms)
        return Things((Not(excluded),))
    if members := triples.one(node, "oneOf"):
        return Things((OneOf(tuple(map(term_of, triples.items(members)))),))
    if triples.one(node, "withRestrictions"):
        tests = (passing(operator, (value,)) for operator, value in _facets(triples, node))
        return Things(tuple(test.conditions[0] for test in tests))
    if property_ := triples.one(node, "onProperty"):
        value, values = triples.one(node, "hasValue"), triples.one(node, "someValuesFrom")
        if value is None and values is None:
            raise EntryError("A restriction needs owl:hasValue or owl:someValuesFrom.")
        target = Things((OneOf((term_of(value),)),)) if value else things_of(triples, values, depth)
        return Things((Related(relation_of(triples, property_, depth), target),))
    classes = classes_among(classes_of(triples, [node] if node else []))
    return Things((IsA(classes),)) if classes else ANYTHING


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
    """A class, a union of classes, a restriction, or an intersection of these."""
    node = triples.one(node, "equivalentClass") or node
    parts = list(triples.items(triples.one(node, "intersectionOf"))) or [node]
    restrictions = [part for part in parts if triples.one(part, "onProperty")]
    others = [part for part in parts if part not in restrictions]
    if len(restrictions) > 1 or len(others) > 1:
        return sense_of_things(things_of(triples, node))
    classes = classes_of(triples, others)
    if not restrictions:
        return Sense(start_classes=tuple(classes))
    relation = relation_of(triples, triples.one(restrictions[0], "onProperty"))
    if value := triples.one(restrictions[0], "hasValue"):
        return Sense(relation, classes_among(classes), value=term_of(value))
    values = triples.one(restrictions[0], "someValuesFrom")
    if limit := _limit(triples, values):
        return Sense(relation, classes_among(classes), operator=limit[0], value=limit[1])
    if values is None or not (isinstance(values, NamedNode) or triples.one(values, "unionOf")):
        return sense_of_things(things_of(triples, node))
    return Sense(relation, classes_among(classes), classes_among(classes_of(triples, [values])))


def _limit(triples: Triples, values: Node | None) -> tuple[Operator, Term] | None:
    """The one test that the values must pass, if there is just one."""
    excluded = triples.one(triples.one(values, "complementOf", "datatypeComplementOf"), "oneOf")
    limits = [(Operator.UNEQUAL, term_of(value)) for value in triples.items(excluded)]
    limits += _facets(triples, values)
    return limits[0] if len(limits) == 1 else None


def _facets(triples: Triples, values: Node | None) -> list[tuple[Operator, Term]]:
    return [
        (operator, term_of(value))
        for facet in triples.items(triples.one(values, "withRestrictions"))
        for name, operator in FACETS.items()
        for value in triples.all(facet, name)
    ]
