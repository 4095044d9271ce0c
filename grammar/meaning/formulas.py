"""A calculation as a property, so that "density" can be asked about like any that the graph has.

The property's IRI holds the expression. A stored meaning thus needs no lexicon to be compiled.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache

from .nodes import ANYTHING, Aggregate, Arithmetic
from .paths import Path
from .questions import Rows
from .storage import from_json, to_json

Formula = Arithmetic | Aggregate

_START = "urn:lexygen:formula:"
# Variables are named after the end of an IRI.
_END = ":value"


def formula_path(formula: Formula) -> Path:
    text = json.dumps(to_json(Rows(ANYTHING, (formula,))), separators=(",", ":"))
    return Path.along(_START + urlsafe_b64encode(text.encode()).decode() + _END)


@lru_cache(1024)
def formula_of(prop: str) -> Formula | None:
    if not prop.startswith(_START):
        return None
    text = urlsafe_b64decode(prop.removeprefix(_START).removesuffix(_END))
    [formula] = from_json(json.loads(text)).columns
    return formula if isinstance(formula, Formula) else None
