"""HTTP connections that another thread can hang up, so that the endpoint stops its work."""

import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import ContextVar
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from typing import TypeVar
from urllib.request import HTTPHandler, HTTPSHandler, Request

from ..errors import QueryTimeoutError
from ..support.stopping import POLL_SECONDS, Stopped, raise_if_stopped

_Outcome = TypeVar("_Outcome")


class _Call:
    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._is_over = False

    def hold(self, connected: socket.socket) -> None:
        self._socket = connected
        if self._is_over:
            raise Stopped("Stopped.")

    def hang_up(self) -> None:
        self._is_over = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


_CALL: ContextVar[_Call | None] = ContextVar("call", default=None)


class _Connection(HTTPConnection):
    def connect(self) -> None:
        super().connect()
        if call := _CALL.get():
            call.hold(self.sock)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class InterruptibleHandler(HTTPHandler, HTTPSHandler):
    def http_open(self, req: Request) -> HTTPResponse:
        return self.do_open(_Connection, req)

    def https_open(self, req: Request) -> HTTPResponse:
        return self.do_open(_SecureConnection, req)


def awaited(work: Callable[[], _Outcome], seconds: float) -> _Outcome:
    """Work in a thread of its own, and hang up on it at the time limit, or if the turn stops."""
    future: Future[_Outcome] = Future()
    call = _Call()

    def run() -> None:
        _CALL.set(call)
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    deadline = time.monotonic() + seconds
    threading.Thread(target=run, daemon=True).start()
    try:
        while not wait([future], POLL_SECONDS).done:
            raise_if_stopped()
            if time.monotonic() > deadline:
                raise QueryTimeoutError.after(seconds)
    finally:
        call.hang_up()
    return future.result()
