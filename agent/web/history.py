"""The chats of the sidebar and their turns, kept whole so that a resumed chat shows all it did."""

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    and_,
    delete,
    insert,
    or_,
    select,
    update,
)

from ..storage.database import Storage, now
from ..storage.tables import chat_threads as _threads
from ..storage.tables import chat_turns as _turns
from ..turn_record import Turn

_NAME_LENGTH = 120


@dataclass(frozen=True, slots=True)
class Thread:
    id: str
    owner: str
    name: str
    updated: str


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

    def threads(
        self, owner: str, count: int, before: str | None, search: str | None
    ) -> list[Thread]:
        """The latest first. `before` is a value of `updated`."""
        wanted = [_threads.c.graph == self._graph, _threads.c.owner == owner]
        if before:
            wanted.append(_threads.c.updated < before)
        if search:
            asked = select(_turns.c.thread).where(_holds(_turns.c.question, search))
            wanted.append(or_(_holds(_threads.c.name, search), _threads.c.id.in_(asked)))
        return self._threads(and_(*wanted), count)

    def add(self, thread: str, owner: str, turn: Turn) -> None:
        """Nothing is added to a thread that was deleted meanwhile, or is another user's."""
        touch = update(_threads).where(self._is(thread), _threads.c.owner == owner)
        row = insert(_turns).values(
            id=turn.id,
            graph=self._graph,
            thread=thread,
            created=now(),
            question=_storable(turn.question),
            turn=json.dumps(turn.to_stored()),
        )
        with self._storage.writing() as connection:
            if connection.execute(touch.values(updated=now())).rowcount:
                connection.execute(row)

    def turns(self, thread: str) -> list[Turn]:
        return self._turns(self._in(thread))

    def turn(self, turn: str, owner: str) -> Turn | None:
        owned = select(_threads.c.id).where(
            _threads.c.graph == self._graph, _threads.c.owner == owner
        )
        wanted = and_(
            _turns.c.id == turn, _turns.c.graph == self._graph, _turns.c.thread.in_(owned)
        )
        return next(iter(self._turns(wanted)), None)

    def _is(self, thread: str) -> ColumnElement[bool]:
        return and_(_threads.c.graph == self._graph, _threads.c.id == thread)

    def _in(self, thread: str) -> ColumnElement[bool]:
        return and_(_turns.c.graph == self._graph, _turns.c.thread == thread)

    def _threads(self, wanted: ColumnElement[bool], count: int) -> list[Thread]:
        statement = select(*_threads.c["id", "owner", "name", "updated"]).where(wanted)
        with self._storage.reading() as connection:
            rows = connection.execute(statement.order_by(_threads.c.updated.desc()).limit(count))
            return [Thread(*row) for row in rows]

    def _turns(self, wanted: ColumnElement[bool]) -> list[Turn]:
        statement = select(_turns.c.turn).where(wanted).order_by(_turns.c.created)
        with self._storage.reading() as connection:
            return [Turn.from_stored(json.loads(turn)) for turn in connection.scalars(statement)]


def _holds(column: ColumnElement[Any], search: str) -> ColumnElement[bool]:
    return column.icontains(_storable(search), autoescape=True)


def _storable(words: str) -> str:
    """PostgreSQL refuses a NUL, and no database takes half a surrogate pair."""
    return words.replace("\0", "").encode(errors="replace").decode()


def _title(name: str) -> str:
    return " ".join(_storable(name).split())[:_NAME_LENGTH]
