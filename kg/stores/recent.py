"""Within one turn a query runs once, though the ranker tries it and the turn then executes it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ..errors import QueryTimeoutError
from .graph import Result


class _Overrun(NamedTuple):
    seconds: float
    error: QueryTimeoutError


_SEEN: ContextVar[dict[str, Result | _Overrun] | None] = ContextVar("seen", default=None)


@contextmanager
def reusing_results() -> Iterator[None]:
    """Only for short work on one graph."""
    token = _SEEN.set({})
    try:
        yield
    finally:
        _SEEN.reset(token)


def once(sparql: str, row_limit: int, seconds: float, run: Callable[[], Result]) -> Result:
    if (seen := _SEEN.get()) is None:
        return run()
    match seen.get(sparql):
        case Result() as whole if whole.is_whole_within(row_limit):
            return whole
        case _Overrun() as overrun if seconds <= overrun.seconds:
            raise overrun.error
    try:
        seen[sparql] = result = run()
    except QueryTimeoutError as error:
        seen[sparql] = _Overrun(seconds, error)
        raise
    return result
