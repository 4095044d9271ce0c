"""Work that waits for a model: bounded, and left behind at once when its turn is stopped."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from typing import TypeVar

from ...kg.errors import LexygenError
from ...kg.support.stopping import POLL_SECONDS, raise_if_stopped

_Outcome = TypeVar("_Outcome")


class QueueFullError(LexygenError):
    """Too many turns wait for the model."""


class ModelQueue:
    def __init__(self, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)

    def run(self, work: Callable[[], _Outcome]) -> _Outcome:
        """A download or a silent server cannot be interrupted, so it gets a thread of its own.

        Work that was left behind keeps its place until it ends.
        """
        if not self._places.acquire(blocking=False):
            raise QueueFullError
        outcome: Future[_Outcome] = Future()
        release = ExitStack()
        release.callback(self._places.release)

        def do_work() -> None:
            try:
                with release:
                    result = work()
                outcome.set_result(result)
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=[do_work], daemon=True).start()
        while not wait([outcome], POLL_SECONDS).done:
            raise_if_stopped()
        return outcome.result()
