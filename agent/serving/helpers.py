"""Turns on every core: Python runs one thread at a time, so a server hands them to processes.

The server keeps all that must exist once: sockets, limits, the queue of turns, and the models.
"""

import itertools
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from typing import IO, cast

from ...kg.errors import LexygenError
from ...kg.support.stopping import POLL_SECONDS
from ..config.settings import Settings, is_url
from ..knowledge.parts import Knowledge
from ..turn.progress import Progress
from ..turn_record import Turn
from .channel import Channel
from .edition import Asked, Edition

# More are started when all are at work, so that an idle server stays small on a large machine.
_STARTED_AT_ONCE = 4
_SECONDS_TO_RETRY = 60

_log = logging.getLogger("lexygen")


def process_count(settings: Settings) -> int:
    from joblib import cpu_count  # type: ignore[import-untyped]

    # Unlike os.cpu_count, it heeds a container's quota.
    count: int = settings.processes or cpu_count()
    # Each process needs a slot, and an endpoint is promised no more than `workers` queries.
    return min(count, settings.workers) if is_url(settings.graph) else count


class _Helper:
    def __init__(self, knowledge: Knowledge, settings: Settings) -> None:
        # -P keeps the working folder off the path. In a session of its own, Ctrl-C spares it.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.helper"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.turns: dict[int, Progress] = {}
        self.has_ended = False
        pipes = cast(IO[bytes], self.process.stdout), cast(IO[bytes], self.process.stdin)
        embedder = knowledge.quick_embedder
        self.channel = Channel(*pipes, {"embed": embedder.embed, "step": self._report})
        threading.Thread(target=self._listen, args=pipes, daemon=True).start()
        self.opened = self.channel.call("open", settings, embedder.name)

    def _listen(self, *pipes: IO[bytes]) -> None:
        self.channel.listen()
        self.has_ended = True
        self.end()
        for pipe in pipes:
            with suppress(OSError):
                pipe.close()

    def _report(self, number: int, step: str) -> None:
        if progress := self.turns.get(number):
            progress.report(step)

    def end(self) -> None:
        self.process.kill()
        self.process.wait()


class Helpers:
    """For one edition. A helper that ends is replaced."""

    def __init__(self, knowledge: Knowledge, count: int) -> None:
        self._knowledge, self._count = knowledge, count
        share = max(1, knowledge.settings.workers // count)
        # A model of the caller's own need not be fit to pickle, and a helper never calls it.
        llm = knowledge.settings.llm if isinstance(knowledge.settings.llm, str) else "local"
        self._settings = replace(knowledge.settings, workers=share, llm=llm)
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._ready: list[_Helper] = []
        self._starting = [self._start() for _ in range(min(count, _STARTED_AT_ONCE))]
        self._retry_at = 0.0

    def wait_until_ready(self, seconds: float) -> None:
        wait([helper.opened for helper in self._starting], seconds)

    def take_turn(self, asked: Asked, progress: Progress) -> Turn | None:
        """None if the server must take it itself: it needs a model, or no helper is ready."""
        with self._lock:
            self._tend()
            if not self._ready:
                return None
            helper, number = min(self._ready, key=lambda it: len(it.turns)), next(self._numbers)
            helper.turns[number] = progress
        try:
            outcome = helper.channel.call("turn", number, asked, progress.is_watched)
            # Only the helper knows whether a stopped turn was stored, so its answer is awaited.
            while True:
                with suppress(TimeoutError):
                    return cast(Turn | None, outcome.result(POLL_SECONDS))
                if progress.stop_requested.is_set():
                    helper.channel.notify("stop", number)
        finally:
            del helper.turns[number]

    def close(self) -> None:
        with self._lock:
            self._count = 0
            for helper in (*self._ready, *self._starting):
                helper.end()
            self._ready, self._starting = [], []

    def _start(self) -> _Helper:
        return _Helper(self._knowledge, self._settings)

    def _tend(self) -> None:
        for helper in [each for each in self._starting if each.opened.done()]:
            self._starting.remove(helper)
            if fault := self._fault_of(helper):
                _log.warning("A helper process could not start: %s", fault)
                helper.end()
                self._retry_at = time.monotonic() + _SECONDS_TO_RETRY
            else:
                self._ready.append(helper)
        self._ready = [helper for helper in self._ready if not helper.has_ended]
        if self._starting or len(self._ready) >= self._count or time.monotonic() < self._retry_at:
            return
        if len(self._ready) < _STARTED_AT_ONCE or all(helper.turns for helper in self._ready):
            self._starting.append(self._start())

    def _fault_of(self, helper: _Helper) -> str | None:
        try:
            is_same = helper.opened.result() == self._knowledge.prepared.fingerprint
        except (LexygenError, RuntimeError) as error:
            return str(error)
        return None if is_same else "The graph has changed since the server read it."


class Served:
    """An edition, with the processes that take its turns if there are any."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self._helpers: Helpers | None = None

    def start_helpers(self, processes: int) -> None:
        if processes > 1:
            self._helpers = Helpers(self.edition.knowledge, processes)

    def wait_until_ready(self, seconds: float) -> None:
        if self._helpers:
            self._helpers.wait_until_ready(seconds)

    def take_turn(self, asked: Asked, progress: Progress) -> Turn:
        turn = self._helpers.take_turn(asked, progress) if self._helpers else None
        return self.edition.take_turn(asked) if turn is None else turn

    def end_helpers(self) -> None:
        if self._helpers:
            self._helpers.close()

    def close(self) -> None:
        self.end_helpers()
        self.edition.knowledge.close()
