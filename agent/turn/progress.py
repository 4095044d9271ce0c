"""Watching a turn from another thread, and stopping it."""

import threading
from collections.abc import Callable


class Progress:
    """`on_step` is called in the turn's thread, with the name of each node as it starts."""

    def __init__(self, on_step: Callable[[str], None] | None = None) -> None:
        self._on_step = on_step
        self.stop_requested = threading.Event()

    @property
    def is_watched(self) -> bool:
        return self._on_step is not None

    def stop(self) -> None:
        """Make the turn raise `Stopped`. The conversation stays as it was before the turn."""
        self.stop_requested.set()

    def report(self, step: str) -> None:
        if self._on_step:
            self._on_step(step)
