"""The chats of the sidebar and their turns, kept whole so that a resumed chat shows all it did."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, and_, delete, insert, select, update

from ...kg.stores.graph import Result
from ...kg.support.folding import fold
from ..storage.database import Storage, now
from ..storage.tables import chat_threads as _threads
from ..storage.tables import chat_turns as _turns
from ..turn_record import Turn

# A running turn gives a sign of life this often. After several are missed, its process is gone.
PULSE_SECONDS = 1.0
_SILENCE = timedelta(seconds=6)
_NAME_LENGTH = 120
_SEARCHED_ROWS = 200
_SEARCHED_LENGTH = 20_000
_SEARCH_WORDS = 12


@dataclass(frozen=True, slots=True)
class Thread:
    id: str
    owner: str
    name: str
    updated: str


@dataclass(frozen=True, slots=True)
class StoredTurn:
    turn: Turn
    thread: str
    running: bool


class History:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph

    def begin(self, thread: str, owner: str, name: str) -> None:
        """A thread that exists keeps its owner and its name."""
        row = self._storage.insert(_threads).values(
            graph=self._graph, id=thread, owner=owner, name=_title(name), updated=now()
        )
        with self._storage.writing() as connection:
            connection.execute(row.on_conflict_do_nothing())

    def rename(self, thread: str, name: str) -> None:
        with self._storage.writing() as connection:
            connection.execute(update(_threads).where(self._is(thread)).values(name=_title(name)))

    def remove(self, thread: str) -> None:
        with self._storage.writing() as connection:
            connection.execute(delete(_turns).where(self._in(thread)))
            connection.execute(delete(_threads).where(self._is(thread)))

    def thread(self, thread: str) -> Thread | None:
        return next(iter(self._threads(self._is(thread), 1)), None)

    def threads(self, owner: str, count: int, before: str | None = None) -> list[Thread]:
        """The latest first. `before` is a value of `updated`."""
        earlier = [_threads.c.updated < before] if before else []
        return self._threads(and_(self._of(owner), *earlier), count)

    def search(self, owner: str, text: str) -> list[Thread]:
        """Those that hold each of the words, in their name, a question or an answer."""
        words = fold(text).split()[:_SEARCH_WORDS]
        found = self._threads(self._of(owner), None) if words else []
        with self._storage.reading() as connection:
            for word in words:
                holding = select(_turns.c.thread).where(
                    self._owned_by(owner), _turns.c.words.contains(word)
                )
                ids = set(connection.scalars(holding.distinct()))
                found = [each for each in found if each.id in ids or word in fold(each.name)]
        return found

    def start(self, thread: str, owner: str, unfinished: Turn) -> None:
        """`unfinished` is what stays if `finish` never comes. Another user's thread takes none."""
        touch = update(_threads).where(self._is(thread), _threads.c.owner == owner)
        row = insert(_turns).values(
            id=unfinished.id,
            graph=self._graph,
            thread=thread,
            created=now(),
            question=_storable(unfinished.question),
            alive=now(),
            **_content(unfinished),
        )
        self.begin(thread, owner, unfinished.question)
        with self._storage.writing() as connection:
            if connection.execute(touch.values(updated=now())).rowcount:
                connection.execute(row)

    def finish(self, turn: Turn) -> None:
        self._change(turn.id, alive=None, **_content(turn))

    def pulse(self, turn: str) -> bool:
        """Show that the turn still runs. True if it was asked to stop, or its chat is gone."""
        its = _turns.c.id == turn
        with self._storage.writing() as connection:
            connection.execute(
                update(_turns).where(its, _turns.c.alive.is_not(None)).values(alive=now())
            )
            row = connection.execute(select(_turns.c.stop).where(its)).first()
        return row is None or row.stop is not None

    def ask_to_stop(self, turn: str) -> None:
        """For a turn that another connection, and maybe another process, runs."""
        self._change(turn, stop=now())

    def turns(self, thread: str) -> list[StoredTurn]:
        return self._turns(self._in(thread))

    def turn(self, turn: str, owner: str) -> StoredTurn | None:
        return next(iter(self._turns(and_(_turns.c.id == turn, self._owned_by(owner)))), None)

    def _change(self, id: str, **values: str | None) -> None:
        with self._storage.writing() as connection:
            connection.execute(update(_turns).where(_turns.c.id == id).values(values))

    def _is(self, thread: str) -> ColumnElement[bool]:
        return and_(_threads.c.graph == self._graph, _threads.c.id == thread)

    def _of(self, owner: str) -> ColumnElement[bool]:
        return and_(_threads.c.graph == self._graph, _threads.c.owner == owner)

    def _in(self, thread: str) -> ColumnElement[bool]:
        return and_(_turns.c.graph == self._graph, _turns.c.thread == thread)

    def _owned_by(self, owner: str) -> ColumnElement[bool]:
        owned = select(_threads.c.id).where(self._of(owner))
        return and_(_turns.c.graph == self._graph, _turns.c.thread.in_(owned))

    def _threads(self, wanted: ColumnElement[bool], count: int | None) -> list[Thread]:
        statement = select(*_threads.c["id", "owner", "name", "updated"]).where(wanted)
        with self._storage.reading() as connection:
            rows = connection.execute(statement.order_by(_threads.c.updated.desc()).limit(count))
            return [Thread(*row) for row in rows]

    def _turns(self, wanted: ColumnElement[bool]) -> list[StoredTurn]:
        statement = select(*_turns.c["turn", "thread", "alive"]).where(wanted)
        with self._storage.reading() as connection:
            rows = connection.execute(statement.order_by(_turns.c.created)).all()
        return [
            StoredTurn(Turn.from_stored(json.loads(turn)), thread, _is_recent(alive))
            for turn, thread, alive in rows
        ]


def _is_recent(time: str | None) -> bool:
    return time is not None and datetime.now(UTC) - datetime.fromisoformat(time) < _SILENCE


def _content(turn: Turn) -> dict[str, str]:
    rows = Result(turn.results or {}).bindings[:_SEARCHED_ROWS]
    values = (str(cell["value"]) for row in rows for cell in row.values())
    texts = [turn.question, turn.details.answer, turn.details.understood or ""]
    texts += [turn.labels.get(value, value) for value in values]
    words = fold(" ".join(text[:_SEARCHED_LENGTH] for text in texts)[: 3 * _SEARCHED_LENGTH])
    return {"turn": json.dumps(turn.to_stored()), "words": words}


def _storable(words: str) -> str:
    """PostgreSQL refuses a NUL, and no database takes half a surrogate pair."""
    return words.replace("\0", "").encode(errors="replace").decode()


def _title(name: str) -> str:
    return " ".join(_storable(name).split())[:_NAME_LENGTH]
