"""Calls in both directions between a server and one of its helpers, over a pair of pipes."""

import itertools
import logging
import pickle
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from ...kg.embedder import StillLoadingError
from ...kg.errors import LexygenError
from ...kg.support.stopping import Stopped

# The callers bound the work; this only keeps it from queueing here.
_THREADS = 1_000

_log = logging.getLogger("lexygen")


class ChannelClosedError(LexygenError):
    def __init__(self) -> None:
        super().__init__("The process that took this turn has ended. Please ask again.")


class Channel:
    """A call runs in a thread of its own. A notice runs at once, and so in the order of sending."""

    def __init__(
        self, source: IO[bytes], sink: IO[bytes], handlers: Mapping[str, Callable[..., Any]]
    ) -> None:
        self._source, self._sink, self._handlers = source, sink, handlers
        self._sending = threading.Lock()
        self._numbers = itertools.count(1)
        self._calls: dict[int, Future[Any]] = {}
        self._threads = ThreadPoolExecutor(_THREADS)
        self._is_closed = False

    def call(self, name: str, *arguments: Any) -> Future[Any]:
        number, outcome = next(self._numbers), Future[Any]()
        self._calls[number] = outcome
        self._send(("call", number, name, arguments))
        if self._is_closed:
            self._fail_calls()
        return outcome

    def notify(self, name: str, *arguments: Any) -> None:
        self._send(("notice", 0, name, arguments))

    def listen(self) -> None:
        """Until the other process has ended."""
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._received(*pickle.load(self._source))
        finally:
            self._is_closed = True
            self._fail_calls()
            self._threads.shutdown(wait=False)

    def _received(self, kind: str, number: int, name: str, content: Any) -> None:
        if kind == "notice":
            self._handlers[name](*content)
        elif kind == "call":
            self._threads.submit(self._answer, number, name, content)
        elif kind == "result":
            self._calls.pop(number).set_result(content)
        else:
            self._calls.pop(number).set_exception(content)

    def _answer(self, number: int, name: str, arguments: tuple[Any, ...]) -> None:
        try:
            self._send(("result", number, name, self._handlers[name](*arguments)))
        except Exception as error:
            self._send(("error", number, name, _portable(error)))

    def _send(self, message: tuple[str, int, str, Any]) -> None:
        pickled = pickle.dumps(message)
        # That the other process has ended shows in `listen`.
        with self._sending, suppress(OSError, ValueError):
            self._sink.write(pickled)
            self._sink.flush()

    def _fail_calls(self) -> None:
        with suppress(KeyError):
            while True:
                self._calls.popitem()[1].set_exception(ChannelClosedError())


def _portable(error: Exception) -> Exception:
    """Not every exception survives pickling."""
    for kind in (Stopped, StillLoadingError, LexygenError):
        if isinstance(error, kind):
            return kind(str(error))
    _log.error("A helper failed. Please report this.", exc_info=error)
    return RuntimeError(repr(error))
