"""All about one thing: its values, gathered by property."""

from collections import defaultdict
from itertools import accumulate, islice
from typing import Any

from ...kg.profile.standard_terms import ALTERNATIVE_LABELS, LABELS
from ...kg.rdf.terms import RDF_TYPE
from ...kg.stores.graph import Result
from ...kg.support.folding import fold
from ..reply.columns import Columns, Row
from ..turn_record import Backlink, Turn
from .table import Cell, cell_of, entity_cell
from .term_names import TermNames

_VALUES_SHOWN = 24
_CHARACTERS_POINTING = 140
_NAMING = {*LABELS, *ALTERNATIVE_LABELS}


def facts_of(turn: Turn, columns: Columns, names: TermNames) -> list[dict[str, Any]]:
    """From rows that end in a property and its value."""
    result = Result(turn.results or {})
    *_, property, value = result.variables
    values: defaultdict[str, list[Row]] = defaultdict(list)
    for row in result.bindings:
        if value in row and property in row and row[property]["value"] not in _NAMING:
            values[cell_of(row, property, columns, names)["text"]].append(row)
    facts = []
    for name, rows in values.items():
        rows = _in_language(rows, value, turn.language)
        cells = [cell_of(row, value, columns, names, with_unit=True) for row in rows]
        cells.sort(key=_reading_order)
        shown = cells[:_VALUES_SHOWN]
        facts.append({"name": name, "values": shown, "more": len(cells) - len(shown)})
    kinds = names.term(RDF_TYPE)
    facts.sort(key=lambda fact: (fact["name"] != kinds, fold(str(fact["name"]))))
    return facts + [_pointing(backlink) for backlink in turn.details.backlinks]


def _pointing(backlink: Backlink) -> dict[str, Any]:
    total, lengths = backlink["total"], accumulate(map(len, backlink["labels"].values()))
    # The rest is one click away.
    most = max(1, sum(length <= _CHARACTERS_POINTING for length in lengths))
    labels = dict(islice(backlink["labels"].items(), most))
    return {
        "name": backlink["question"],
        "values": [entity_cell(iri, label) for iri, label in labels.items()],
        "more": None if total is None else total - len(labels),
        "askable": True,
    }


def _in_language(rows: list[Row], variable: str, language: str) -> list[Row]:
    """Without the translations, if there is text in `language` or in English."""
    tags = [row[variable].get("xml:lang", "").partition("-")[0] for row in rows]
    wanted = next((tag for tag in (language, "en") if tag in tags), None)
    return [r for r, tag in zip(rows, tags, strict=True) if not wanted or tag in ("", wanted)]


def _reading_order(cell: Cell) -> tuple[float, str]:
    return cell.get("rank", 0), fold(cell["text"])
