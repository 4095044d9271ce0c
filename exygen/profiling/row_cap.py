"""Finding out whether an endpoint cuts results without saying so."""

from ...kg.errors import EndpointError, QueryError
from ...kg.stores.graph import Graph

# Its cube is just over 100,000, the highest cap in common use.
_SIDE = 47


def silent_row_cap(graph: Graph) -> int | None:
    """Asks for a known number of rows. They are empty and need no data, so they cost little."""
    numbers = " ".join(map(str, range(_SIDE)))
    product = " ".join(f"VALUES ?{name} {{ {numbers} }}" for name in "abc")
    try:
        result = graph.query(f"SELECT ?none {{ {product} }}", trusted=True, row_limit=_SIDE**3)
    except EndpointError:
        raise
    except QueryError:
        return None
    # One row or none is a store's way with empty rows, and no cap.
    rows = len(result.bindings)
    return rows if 1 < rows < _SIDE**3 and not result.cut else None
