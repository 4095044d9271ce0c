"""Conversations with one graph."""

import atexit
import json
import logging
import os
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any, Self
from weakref import WeakValueDictionary

from ..kg.errors import LexygenError
from ..kg.stores.graph import Result
from ..kg.support.fairness import FairQueue
from ..kg.support.stopping import POLL_SECONDS, Stopped, raise_if_stopped
from .config import limits
from .config.settings import LANGUAGES, Settings, load_settings
from .filing import file_graph
from .knowledge.parts import Knowledge
from .knowledge.term_search import introduction
from .reply.answers import labels_for
from .reply.composing import failed_turn
from .reply.warnings import with_warning
from .serving.edition import Asked, Edition, on_behalf_of
from .serving.helpers import Served
from .serving.watching import Watcher
from .storage.conversations import Conversations
from .storage.database import Storage, StorageError
from .teaching.proposals import Teaching
from .teaching.review import Review
from .turn.progress import Progress
from .turn_record import Turn
from .turn_state import Cue, Setback, State
from .users import LOCAL_USER, User

_log = logging.getLogger("lexygen")
_turn_log = logging.getLogger("lexygen.turns")

# Stands for the one conversation that each Chat has of its own.
_OWN: Any = object()
# Quick turns at once. One runs while another waits for the graph; more would only slow them all.
_TURNS_A_PROCESS = 3
_HELPER_SECONDS = 60
# Enough to load it from disk. A download goes on while the server answers.
_EMBEDDER_SECONDS = 5


class Chat:
    """`Chat("graph.ttl").ask("...")`. The options are the keys of lexygen.toml.

    Safe to use from several threads. A graph or file that cannot be used raises LexygenError.
    """

    def __init__(self, graph: str | os.PathLike[str] | Settings = "demo", **options: Any) -> None:
        if isinstance(graph, Settings):
            self.settings = replace(graph, **options)
        else:
            self.settings = load_settings(graph, **options)
        self.watcher = Watcher(self.settings)
        with ExitStack() as opened:
            self.storage = opened.enter_context(Storage(self.settings.database))
            self._served = Served(Edition(Knowledge(self.settings), self.storage))
            opened.callback(lambda: self._served.close())
            file_graph(self.storage, self.settings, self.knowledge.profile)
            self._opened = opened.pop_all()
        self._conversations = Conversations(self.storage, self.settings.key)
        self._passing: dict[str, str] = {}
        self._turn_locks: WeakValueDictionary[Any, threading.Lock] = WeakValueDictionary()
        self._running: dict[Progress, Served] = {}
        self._queue = FairQueue(max(self.settings.workers, _TURNS_A_PROCESS))
        self._processes = 1
        self._lock = threading.Lock()
        self._closed = threading.Event()
        atexit.register(self.close)

    # These three are replaced when a served graph changes, so they are not for keeping.
    @property
    def knowledge(self) -> Knowledge:
        return self._served.edition.knowledge

    @property
    def teaching(self) -> Teaching:
        return self._served.edition.teaching

    @property
    def review(self) -> Review:
        return self._served.edition.review

    @property
    def is_busy(self) -> bool:
        return self._queue.is_crowded(self.settings.workers)

    def ask(
        self,
        question: str,
        conversation: str | None = _OWN,
        *,
        user: User = LOCAL_USER,
        id: Any = None,
        language: str = "en",
        progress: Progress | None = None,
        cue: Cue | None = None,
    ) -> Turn:
        """One turn. A failure is a turn with the status `error`.

        Without `conversation`, the questions put to this Chat follow on from one another. With
        None, the question stands alone. Any other name is a stored conversation of `user`.
        `language` serves where neither the message nor the conversation shows one.
        """
        started = time.perf_counter()
        conversation = self.passing_conversation("") if conversation is _OWN else conversation
        message = _cleaned(question)
        language = self.settings.lang or (language if language in LANGUAGES else "en")
        try:
            given: State = {"message": message, "language": language}
            asked = Asked(given | cue.state() if cue else given, conversation, user)
            turn = self._take_turn(asked, progress or Progress())
        except Stopped:
            raise
        except LexygenError as error:
            turn = failed_turn(message, language, Setback("error.failed", str(error)))
        except Exception as error:
            _log.exception("A turn failed. Please report this.")
            turn = failed_turn(message, language, Setback("error.internal", repr(error)))
        elapsed_ms = round(1000 * (time.perf_counter() - started))
        turn = replace(turn, id=id, question=question, elapsed_ms=elapsed_ms)
        self._record(message, turn, conversation, user)
        return turn

    def passing_conversation(self, name: str) -> str:
        """A conversation of the local user that starts afresh, and ends when this Chat closes."""
        return self._passing.setdefault(name, uuid.uuid4().hex)

    def introduction(self, language: str) -> str:
        return introduction(self.knowledge, language)

    def suggestions(self, language: str, count: int = 4) -> list[str]:
        return self.knowledge.grammar.suggestions(language, count)

    def whole_result(self, turn: Turn) -> tuple[Result, dict[str, str]]:
        """The turn's result with its labels, fetched again up to the limit of a download."""
        if turn.sparql is None or turn.results is None:
            raise LexygenError("This turn has no result.")
        if not turn.details.cut:
            return Result(turn.results), turn.labels
        result = self.knowledge.graph.query(turn.sparql, row_limit=limits.DOWNLOAD_ROWS)
        language = turn.details.label_language or turn.language
        return result, labels_for(self.knowledge.names, result, language)

    def forget(self, conversation: str, user: User = LOCAL_USER) -> bool:
        """Delete a conversation and its failed questions. False if there was none."""
        return self._conversations.delete(conversation, user, with_failures=True)

    def serve(self, processes: int = 1) -> None:
        """From now on, take turns in so many processes, and follow changes to the graph."""
        self._processes = processes
        self._queue.places = max(self.settings.workers, _TURNS_A_PROCESS * processes)
        self.knowledge.serving = True
        self.knowledge.quick_embedder.preload()
        self._served.start_helpers(processes)
        self.watcher.start(self._renew, lambda: self.knowledge.prepared.is_stale())

    def wait_until_ready(self, seconds: float) -> None:
        """For what `serve` has started. Turns are taken without it too."""
        deadline = time.monotonic() + seconds
        self._served.wait_until_ready(seconds)
        self.knowledge.quick_embedder.preload(min(_EMBEDDER_SECONDS, deadline - time.monotonic()))

    def warm_up(self) -> None:
        self._served.edition.warm_up()
        self.knowledge.quick_embedder.wait()
        if self.knowledge.quick_embedder.is_loaded:
            self.knowledge.embed_terms()

    def stop_turns(self) -> None:
        """Make every turn that is under way raise `Stopped`."""
        for progress in self._running.copy():
            progress.stop()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.watcher.close()
        with self._lock:
            self._closed.set()
        self.stop_turns()
        with self._opened, suppress(StorageError):
            while self._passing:
                name = self._passing.popitem()[1]
                self._conversations.delete(name, LOCAL_USER, with_failures=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_turn(self, asked: Asked, progress: Progress) -> Turn:
        with self._lock:
            freshness = self.watcher.freshness
            served = self._running[progress] = self._served
        try:
            with on_behalf_of(asked.user, progress), self._alone_in(asked), self._queue.place():
                turn = served.take_turn(asked, progress)
        except KeyboardInterrupt:
            # The model works in a thread that the interrupt did not reach.
            progress.stop()
            raise
        finally:
            self._running.pop(progress, None)
        return turn if freshness == "current" else with_warning(turn, f"note.{freshness}")

    @contextmanager
    def _alone_in(self, asked: Asked) -> Iterator[None]:
        """The turns of one conversation come one after another, unless they bring a memory."""
        lock = threading.Lock()
        if asked.conversation is not None and "memory" not in asked.given:
            with self._lock:
                lock = self._turn_locks.setdefault((asked.user.name, asked.conversation), lock)
        while not lock.acquire(timeout=POLL_SECONDS):
            raise_if_stopped()
        try:
            yield
        finally:
            lock.release()

    def _renew(self, refresh: bool) -> None:
        """Prepare the graph as it is now, beside the one that is served, and then switch."""
        new = Served(Edition(self.knowledge.successor(refresh=refresh), self.storage))
        try:
            new.start_helpers(self._processes)
            new.edition.warm_up()
            new.edition.knowledge.embed_terms()
            file_graph(self.storage, self.settings, new.edition.knowledge.profile)
            new.wait_until_ready(_HELPER_SECONDS)
            with self._lock:
                if not self._closed.is_set():
                    new, self._served = self._served, new
        finally:
            threading.Thread(target=self._retire, args=[new], daemon=True).start()

    def _retire(self, old: Served) -> None:
        while old in self._running.copy().values() and not self._closed.wait(POLL_SECONDS):
            pass
        old.end_helpers()
        # A download or a sample may still be reading from it.
        self._closed.wait(self.settings.timeout)
        old.close()

    def _record(self, message: str, turn: Turn, conversation: str | None, user: User) -> None:
        message = message[: limits.QUESTION_LENGTH]
        if _turn_log.isEnabledFor(logging.INFO):
            _turn_log.info("%s", _log_line(message, turn, user))
        try:
            self.review.note(message, turn, conversation, user)
        except StorageError as error:
            _log.warning("%s", error)


def _cleaned(question: str) -> str:
    """Without what no database or query can hold: NUL, and half a surrogate pair."""
    return question.encode(errors="replace").decode().replace("\0", " ").strip().lstrip("\ufeff")


def _log_line(message: str, turn: Turn, user: User) -> str:
    """Neither results nor the text of an error, which may quote a server's address."""
    return json.dumps(
        {
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "user": user.name,
            # Pasted SPARQL can hold a key, in the URL of a SERVICE.
            "question": None if turn.route == "user" else message,
            "language": turn.language,
            "status": turn.status,
            "route": turn.route,
            "reason": turn.details.reason,
            "rows": turn.details.total,
            "attempts": len(turn.attempts),
            "elapsed_ms": turn.elapsed_ms,
        }
    )
