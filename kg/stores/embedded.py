"""The embedded store: pyoxigraph on disk, reached through worker processes."""

import json
import math
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from ..errors import LexygenError, QueryError, QueryTimeoutError
from ..sparql.guard import admit
from ..support.fairness import QuerySlots
from ..support.stopping import POLL_SECONDS, raise_if_stopped
from .costly import CostlyResults
from .graph import ROW_LIMIT, TIMEOUT, Result
from .recent import once


class _Worker:
    def __init__(self, task: str, folder: Path) -> None:
        # -P keeps the working folder off the path. In a session of its own, Ctrl-C spares it.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", task, str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._input = cast(IO[bytes], self.process.stdin)
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read_replies, daemon=True).start()

    def _read_replies(self) -> None:
        with cast(IO[bytes], self.process.stdout) as output:
            for line in output:
                self._replies.put(line)
        self._replies.put(b"")

    def send(self, request: dict[str, Any]) -> None:
        # A worker that has died shows in `receive`.
        with suppress(OSError):
            self._input.write(json.dumps(request).encode() + b"\n")
            self._input.flush()

    def receive(self, seconds: float = math.inf) -> dict[str, Any] | None:
        """The reply, or None if the worker died."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            raise_if_stopped()
            with suppress(Empty):
                line = self._replies.get(timeout=min(left, POLL_SECONDS))
                return json.loads(line) if line.endswith(b"\n") else None
        raise QueryTimeoutError.after(seconds)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._input.close()


@contextmanager
def loading(
    files: Sequence[Path], folder: Path, ontologies: Sequence[Path] = ()
) -> Iterator[Callable[[], None]]:
    """Load the files into a new store in the background. Gives the function that waits for it."""
    worker = _Worker("load", folder)

    def wait() -> None:
        reply = worker.receive()
        if reply is None:
            raise LexygenError("Loading the graph was aborted. Check for free memory and disk.")
        if "error" in reply:
            raise LexygenError(reply["error"])
        worker.process.wait()

    try:
        worker.send({"files": list(map(str, files)), "ontologies": list(map(str, ontologies))})
        yield wait
    finally:
        worker.stop()


class EmbeddedStore:
    """One worker starts at once, and another whenever a query finds none idle.

    One that times out or aborts is replaced.
    """

    def __init__(
        self,
        folder: Path,
        timeout: float = TIMEOUT,
        service_hosts: Sequence[str] = (),
        workers: int = 4,
    ) -> None:
        self._folder = folder
        self._timeout = timeout
        self._service_hosts = service_hosts
        self._slots = QuerySlots(workers)
        self._lock = threading.Lock()
        self._idle = [_Worker("serve", folder)]
        self._busy: set[_Worker] = set()
        self._costly = CostlyResults()

    def query(
        self,
        sparql: str,
        *,
        trusted: bool = False,
        row_limit: int = ROW_LIMIT,
        timeout: float | None = None,
        work: float | None = None,
    ) -> Result:
        if not trusted:
            admit(sparql, self._service_hosts)
        seconds = timeout if timeout and not work else self._timeout
        run = partial(self._result, sparql, row_limit, seconds, work)
        return once(sparql, row_limit, work or seconds, run)

    def _result(self, sparql: str, row_limit: int, seconds: float, work: float | None) -> Result:
        if kept := self._costly.get(sparql, row_limit):
            return kept
        request = {"sparql": sparql, "row_limit": row_limit, "work": work}
        reply = self._slots.run(partial(self._reply, request), seconds)
        if work and "overran" in reply:
            raise QueryTimeoutError.after(work)
        if "error" in reply:
            raise QueryError(reply["error"])
        result = Result(reply["json"], reply["cut"])
        self._costly.offer(sparql, row_limit, result, reply["work"])
        return result

    def _reply(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        worker = self._take()
        try:
            worker.send(request)
            if (reply := worker.receive(seconds)) is None:
                raise QueryError(
                    "The query engine aborted on this query. It may have run out of memory, or"
                    " have had to sort values of mixed types."
                )
            if "overran" in reply:
                worker.stop()
            return reply
        except BaseException:
            worker.stop()
            raise
        finally:
            with self._lock:
                self._busy.discard(worker)
                self._idle.append(worker)

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().stop()
            worker = self._idle.pop() if self._idle else _Worker("serve", self._folder)
            self._busy.add(worker)
            return worker

    def close(self) -> None:
        with self._lock:
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().stop()
