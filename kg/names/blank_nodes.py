"""Blank nodes, which a query cannot name. They are known by their names instead."""

import json
from collections.abc import Mapping
from urllib.parse import quote, unquote

from ..rdf.terms import Literal
from ..view.patterns import Lines, PatternWriter, Speller
from ..view.view import View

_BLANK = "urn:lexygen:blank:"


def blank_iri(name: Mapping[str, Literal]) -> str:
    """What stands for the blank nodes that have these values of these properties."""
    parts = [[prop, value.value, value.datatype, value.language] for prop, value in name.items()]
    return _BLANK + quote(json.dumps(parts), safe="")


def blank_name(iri: str) -> dict[str, Literal]:
    parts = json.loads(unquote(iri.removeprefix(_BLANK)))
    return {prop: Literal(*value) for prop, *value in parts}


def is_blank(iri: str) -> bool:
    return iri.startswith(_BLANK)


def blank_pattern(iri: str, node: str, view: View, speller: Speller) -> Lines:
    """Binds the variable `node` to the blank nodes that the IRI stands for."""
    writer, lines = PatternWriter(speller), []
    for prop, value in blank_name(iri).items():
        lines += writer.link(view.routes(prop), node, speller.term(value))
    return [*lines, f"FILTER(isBlank({node}))"]
