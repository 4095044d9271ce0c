"""Between pyoxigraph's terms and the cells of SPARQL JSON."""

from collections.abc import Mapping

from pyoxigraph import BlankNode, Literal, NamedNode

from .terms import XSD

TRIPLE_COLUMNS = ("subject", "predicate", "object")


def to_cell(term: object) -> dict[str, str]:
    if isinstance(term, NamedNode):
        return {"type": "uri", "value": term.value}
    if isinstance(term, BlankNode):
        return {"type": "bnode", "value": term.value}
    if not isinstance(term, Literal):
        # SPARQL 1.1 JSON has no form for a triple term.
        return {"type": "literal", "value": f"<<( {term} )>>"}
    cell = {"type": "literal", "value": term.value}
    if term.language:
        cell["xml:lang"] = term.language
    elif term.datatype.value != XSD + "string":
        cell["datatype"] = term.datatype.value
    return cell


def from_cell(cell: Mapping[str, str]) -> NamedNode | BlankNode | Literal:
    """ValueError for an invalid IRI or language tag."""
    if cell["type"] == "uri":
        return NamedNode(cell["value"])
    if cell["type"] == "bnode":
        # Virtuoso's labels, such as nodeID://b1, are not valid in any RDF syntax.
        return BlankNode("b" + cell["value"].encode().hex())
    if "xml:lang" in cell:
        return Literal(cell["value"], language=cell["xml:lang"])
    return Literal(cell["value"], datatype=NamedNode(cell.get("datatype", XSD + "string")))
