"""Queues in which nobody waits behind another user's pile of work."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from ..errors import BusyError, QueryTimeoutError
from .stopping import POLL_SECONDS, raise_if_stopped

# Whose turn this is. None for work that nobody waits for in a chat, such as profiling.
ASKER: ContextVar[str | None] = ContextVar("asker", default=None)

# Work that has run this long is slow, and no longer keeps quick work waiting.
SLOW_SECONDS = 0.3
_TRIAL_SECONDS = 1.0
_TRIALS_AT_ONCE = 2

_Outcome = TypeVar("_Outcome")


@dataclass(eq=False, slots=True)
class Ticket:
    user: str | None
    may_try: bool = False
    is_trial: bool = False
    since: float = field(default_factory=time.monotonic)
    admitted: bool = False
    called: threading.Event | None = None

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self.since > SLOW_SECONDS


class FairQueue:
    """Admits work while fewer than `places` quick pieces run. Who has least running goes first."""

    def __init__(self, places: int) -> None:
        self.places = places
        self._lock = threading.Lock()
        self._waiting: list[Ticket] = []
        self._running: list[Ticket] = []

    def is_crowded(self, limit: int) -> bool:
        """Whether so much slow work is running, or any work has waited for long."""
        with self._lock:
            slow = sum(ticket.is_slow for ticket in self._running)
            return slow >= limit or any(ticket.is_slow for ticket in self._waiting)

    @contextmanager
    def place(self, patience: float = math.inf, *, may_try: bool = False) -> Iterator[Ticket]:
        ticket = Ticket(ASKER.get(), may_try)
        deadline = ticket.since + patience
        try:
            with self._lock:
                self._waiting.append(ticket)
                self._admit()
                called = ticket.called = None if ticket.admitted else threading.Event()
            while called and not called.wait(POLL_SECONDS):
                raise_if_stopped()
                if time.monotonic() > deadline:
                    raise BusyError(f"The graph was busy with other queries for {patience:g} s.")
                # Running work may have become slow meanwhile.
                with self._lock:
                    self._admit()
            yield ticket
        finally:
            with self._lock:
                (self._running if ticket.admitted else self._waiting).remove(ticket)
                self._admit()

    def _admit(self) -> None:
        while self._waiting and (ticket := self._next()):
            self._waiting.remove(ticket)
            self._running.append(ticket)
            ticket.admitted, ticket.since = True, time.monotonic()
            if ticket.called:
                ticket.called.set()

    def _next(self) -> Ticket | None:
        quick = sum(not ticket.is_slow for ticket in self._running)
        return self._least_served(self._running) if quick < self.places else None

    def _least_served(self, running: list[Ticket]) -> Ticket:
        shares = Counter(ticket.user for ticket in running)
        return min(self._waiting, key=lambda ticket: shares[ticket.user])


class QuerySlots(FairQueue):
    """So many queries at once. While slow ones hold every slot, room is kept for turns.

    One user who holds no slot gets a spare one. Any other query gets a short trial beside the
    slots, since nothing tells beforehand whether it is quick. If it is not, it waits for a slot.
    """

    def run(self, query: Callable[[float], _Outcome], seconds: float) -> _Outcome:
        """`query` is given its time limit, and must end its work when that has passed."""
        with self.place(seconds, may_try=True) as ticket:
            if not ticket.is_trial or seconds <= _TRIAL_SECONDS:
                return query(seconds)
            try:
                return query(_TRIAL_SECONDS)
            except QueryTimeoutError:
                pass
        with self.place(seconds):
            return query(seconds)

    def _next(self) -> Ticket | None:
        holders = [ticket for ticket in self._running if not ticket.is_trial]
        first = self._least_served(holders)
        if len(holders) < self.places:
            return first
        if sum(ticket.is_slow for ticket in holders) < self.places:
            return None
        if len(holders) == self.places and first.user not in {None, *(t.user for t in holders)}:
            return first
        trying = [ticket.user for ticket in self._running if ticket.is_trial]
        # The newest first, so that a user's quick query does not wait for all their slow ones.
        for ticket in reversed(self._waiting) if len(trying) < _TRIALS_AT_ONCE else ():
            if ticket.may_try and ticket.user not in (None, *trying):
                ticket.is_trial = True
                return ticket
        return None
