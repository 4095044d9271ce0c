"""What an endpoint held when its names were indexed, by which later changes are noticed."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...kg.errors import EndpointError, QueryError
from ...kg.names.current import name_properties
from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import XSD
from ...kg.stores.fetching import Row, written
from ...kg.stores.graph import Graph
from ...kg.support.languages import LANGUAGES

_REGIONAL = re.compile(rf"({'|'.join(LANGUAGES)})(-[a-z0-9]+)+", re.IGNORECASE)
# Each tag adds to every look-up.
_TAG_LIMIT = 12
_SCANNED_NAMES = 1_000_000
_SCAN_SECONDS = 10


@dataclass
class EndpointState:
    # Whether the index holds every name.
    is_whole: bool
    content: str
    tags: list[str]
    # For each IRI in the index, a checksum of each of its names.
    names: dict[str, list[int]]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self)))

    @classmethod
    def load(cls, path: Path) -> "EndpointState":
        return cls(**json.loads(path.read_text()))


def content_checksum(graph: Graph) -> str:
    """Changes with the number of triples, and with any text. The endpoint works it out."""
    checksum = _one_value(graph, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
    text = 'CONCAT(IF(isIRI(?s), STR(?s), ""), STR(?p), LANG(?o), STR(?o))'
    # SPARQL cannot read hexadecimal, so the hash's letters are dropped.
    number = f'<{XSD}integer>(SUBSTR(CONCAT("1", REPLACE(MD5({text}), "[a-f]", "")), 1, 7))'
    is_text = f'isLiteral(?o) && (LANG(?o) != "" || DATATYPE(?o) = <{XSD}string>)'
    try:
        texts = _one_value(graph, f"SELECT (SUM({number}) AS ?n) {{ ?s ?p ?o FILTER({is_text}) }}")
    except EndpointError:
        raise
    except QueryError:
        texts = ""
    return f"{checksum} {texts}"


def _one_value(graph: Graph, select: str) -> str:
    rows = graph.query(select, trusted=True).bindings
    return "".join(cell["value"] for row in rows for cell in row.values())


def regional_tags(graph: Graph, profile: Profile, indexed: list[Row]) -> list[str]:
    """Those such as en-GB that the endpoint uses. A look-up must name the tag exactly."""
    tags = Counter(row["o"].get("xml:lang", "") for row in indexed)
    tags.update(value.language or "" for values in profile.samples.values() for value in values)
    names = f"VALUES ?p {{ {written(name_properties(profile))} }} ?s ?p ?o"
    scan = (
        f"SELECT DISTINCT (LANG(?o) AS ?tag) {{ SELECT ?o {{ {names} }} LIMIT {_SCANNED_NAMES} }}"
    )
    with suppress(QueryError):
        rows = graph.query(scan, trusted=True, timeout=_SCAN_SECONDS).bindings
        tags.update(row["tag"]["value"] for row in rows if row)
    return [tag for tag, _ in tags.most_common() if _REGIONAL.fullmatch(tag)][:_TAG_LIMIT]
