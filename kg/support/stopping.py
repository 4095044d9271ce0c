"""Ending a turn's work when the user asks for that."""

import threading
from contextvars import ContextVar

from ..errors import LexygenError

# Set for each turn; whatever waits for long polls it.
STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)
POLL_SECONDS = 0.05


class Stopped(LexygenError):
    """The user stopped the turn."""


def raise_if_stopped() -> None:
    if (stop := STOP.get()) is not None and stop.is_set():
        raise Stopped("Stopped.")
