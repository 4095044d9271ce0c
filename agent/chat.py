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
from typing import Any, Self, cast
from weakref import WeakValueDictionary

from langsmith import tracing_context

from ..kg.errors import LexygenError
from ..kg.stores.graph import Result
from ..kg.support.stopping import STOP, Stopped
from .config import limits
from .config.settings import LANGUAGES, Settings, load_settings
from .filing import file_graph
from .knowledge.parts import Knowledge
from .knowledge.term_search import introduction
from .reply.answers import labels_for
from .reply.composing import failed_turn
from .storage.conversations import Conversations
from .storage.database import Storage, StorageError
from .teaching.proposals import Teaching
from .teaching.review import Review
from .turn.graph import turn_graph
from .turn.progress import Progress
from .turn.steps import PROGRESS, Steps
from .turn_record import Turn
from .turn_state import Cue, Setback, State
from .users import LOCAL_USER, User

_log = logging.getLogger("lexygen")
_turn_log = logging.getLogger("lexygen.turns")

# Stands for the one conversation that each Chat has of its own.
_OWN: Any = object()


class Chat:
    """`Chat("graph.ttl").ask("...")`. The options are the keys of lexygen.toml.

    Safe to use from several threads. A graph or file that cannot be used raises LexygenError.
    """

    def __init__(self, graph: str | os.PathLike[str] | Settings = "demo", **options: Any) -> None:
        if isinstance(graph, Settings):
            self.settings = replace(graph, **options)
        else:
            self.settings = load_settings(graph, **options)
        with ExitStack() as opened:
            self.storage = opened.enter_context(Storage(self.settings.database))
            self.knowledge = opened.enter_context(Knowledge(self.settings))
            self.knowledge.open()
            file_graph(self.storage, self.settings, self.knowledge.profile)
            self._opened = opened.pop_all()
        self.teaching = Teaching(self.knowledge, self.storage)
        self.review = Review(self.knowledge, self.storage, self.teaching)
        self._conversations = Conversations(self.storage, self.settings.key)
        self._graph = turn_graph(Steps(self.knowledge)).compile(self._conversations)
        self._lone_graph = self._graph.copy({"checkpointer": None})
        self._passing: dict[str, str] = {}
        self._turn_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._running: set[Progress] = set()
        self._lock = threading.Lock()
        atexit.register(self.close)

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
            with self._watched(progress or Progress()):
                self.teaching.catch_up()
                given: State = {"message": message, "language": language}
                turn = self._run(given | cue.state() if cue else given, conversation, user)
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

    def warm_up(self) -> None:
        """Build now what the first grammar turn in each language would wait for."""
        self.teaching.catch_up()
        for language in [self.settings.lang] if self.settings.lang else LANGUAGES:
            self.knowledge.grammar.entries(language)

    def stop_turns(self) -> None:
        """Make every turn that is under way raise `Stopped`."""
        for progress in self._running.copy():
            progress.stop()

    def close(self) -> None:
        atexit.unregister(self.close)
        self.stop_turns()
        with self._opened, suppress(StorageError):
            while self._passing:
                name = self._passing.popitem()[1]
                self._conversations.delete(name, LOCAL_USER, with_failures=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _watched(self, progress: Progress) -> Iterator[None]:
        watching, stopping = PROGRESS.set(progress), STOP.set(progress.stop_requested)
        self._running.add(progress)
        try:
            # LANGSMITH_TRACING, set for some other program, would send every turn to LangSmith.
            with tracing_context(enabled=False):
                yield
        except KeyboardInterrupt:
            # The model works in a thread that the interrupt did not reach.
            progress.stop()
            raise
        finally:
            self._running.discard(progress)
            PROGRESS.reset(watching)
            STOP.reset(stopping)

    def _run(self, given: State, conversation: str | None, user: User) -> Turn:
        if conversation is None:
            return cast(Turn, self._lone_graph.invoke(given)["turn"])
        config = self._conversations.config_for(conversation, user)
        with self._lock:
            thread = config["configurable"]["thread_id"]
            one_at_a_time = self._turn_locks.setdefault(thread, threading.Semaphore())
        with one_at_a_time:
            return cast(Turn, self._graph.invoke(given, config, durability="exit")["turn"])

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
