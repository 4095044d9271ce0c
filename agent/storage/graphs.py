"""The graphs that chats and lessons are filed under, and moving those from one to another."""

import json
import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, delete, func, or_, select, update

from .database import Storage
from .keys import lesson_id, lessons_revision, row_id
from .tables import (
    accounts,
    chat_threads,
    chat_turns,
    conversations,
    facts,
    failures,
    graphs,
    lessons,
    metadata,
    tokens,
)

_FILED = [table for table in metadata.sorted_tables if "graph" in table.c]
_ROWS_AT_ONCE = 200
# The share of two graphs' terms that both must have, to look alike.
_ALIKE = 0.6

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class StoredGraph:
    key: str
    conversations: int
    lessons: int
    failures: int


class Graphs:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def all(self) -> list[StoredGraph]:
        """Those under which anything is stored."""
        with self._storage.reading() as connection:
            talks, chats, taught, failed = (
                _counts(connection, table)
                for table in (conversations, chat_threads, lessons, failures)
            )
        return [
            StoredGraph(
                key,
                # A chat whose every turn was stopped has no conversation.
                max(talks.get(key, 0), chats.get(key, 0)),
                taught.get(key, 0),
                failed.get(key, 0),
            )
            for key in sorted({*talks, *chats, *taught, *failed})
        ]

    def terms(self, key: str) -> list[str] | None:
        """None if the graph is new, or was last opened with format 1."""
        with self._storage.reading() as connection:
            stored = connection.scalar(select(graphs.c.terms).where(graphs.c.key == key))
        return None if stored is None else list(json.loads(stored))

    def register(self, key: str, terms: list[str]) -> None:
        row = {"terms": json.dumps(terms)}
        insert = self._storage.insert(graphs).values(key=key, **row)
        with self._storage.writing() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))

    def resembles(self, key: str, terms: Collection[str]) -> bool:
        """Whether the graph filed under `key` looks like one with these terms."""
        if (known := self.terms(key)) is not None:
            return len(set(known) & set(terms)) > _ALIKE * len({*known, *terms})
        # Format 1 kept no terms, but lessons and conversations mention some.
        with self._storage.reading() as connection:
            return bool(terms) and any(
                connection.scalar(
                    select(column.table.c.id)
                    .where(column.table.c.graph == key)
                    .where(or_(*(column.contains(term, autoescape=True) for term in terms)))
                    .limit(1)
                )
                for column in (lessons.c.target, conversations.c.checkpoint)
            )

    def move(self, old: str, new: str) -> None:
        """All or nothing. What is filed under `new` stays, and is joined by the rest."""
        with self._storage.writing() as connection:
            for table in _FILED:
                if table is chat_turns:
                    connection.execute(update(table).where(table.c.graph == old).values(graph=new))
                    continue
                for rows in list(_batches(connection, table, old)):
                    self._file(connection, table, rows, new)
                connection.execute(delete(table).where(table.c.graph == old))
            self._revise(connection, old)
            self._revise(connection, new)

    def copy_from(self, source: Storage, old: str, new: str) -> None:
        """From another database, with the accounts and tokens of the names that this one lacks."""
        with source.reading() as origin, self._storage.writing() as connection:
            known = connection.scalars(select(accounts.c.name)).all()
            for table, name in ((accounts, accounts.c.name), (tokens, tokens.c.owner)):
                for row in origin.execute(select(table).where(name.not_in(known))).mappings():
                    connection.execute(table.insert().values(dict(row)))
            for table in _FILED:
                for rows in _batches(origin, table, old):
                    self._file(connection, table, rows, new, adding=False)
            self._revise(connection, new)

    def _file(
        self, connection: Connection, table: Table, rows: list[Row], key: str, adding: bool = True
    ) -> None:
        """Without `adding`, doing it twice changes nothing."""
        insert, primary = self._storage.insert(table), list(table.primary_key)
        new = insert.excluded
        if table is lessons:
            rows = [row | {"id": _lesson_id_under(key, row)} for row in rows]
            insert = insert.on_conflict_do_update(
                index_elements=primary,
                set_={name: new[name] for name in ("approved_by", "approved", "removed")},
                where=lessons.c.approved.is_(None) & new.approved.is_not(None),
            )
        elif table is failures and adding:
            times = {"times": failures.c.times + new.times}
            insert = insert.on_conflict_do_update(index_elements=primary, set_=times)
        else:
            insert = insert.on_conflict_do_nothing()
        connection.execute(insert, [row | {"graph": key} for row in rows])

    def _revise(self, connection: Connection, key: str) -> None:
        """Running servers then read the lessons again."""
        token = {"value": secrets.token_hex(8)}
        insert = self._storage.insert(facts).values(name=lessons_revision(key), **token)
        connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=token))


def _counts(connection: Connection, table: Table) -> dict[str, int]:
    statement = select(table.c.graph, func.count(table.c.id.distinct())).group_by(table.c.graph)
    return dict(connection.execute(statement).all())


def _batches(connection: Connection, table: Table, key: str) -> Iterator[list[Row]]:
    result = connection.execute(select(table).where(table.c.graph == key)).mappings()
    return ([dict(row) for row in rows] for rows in result.partitions(_ROWS_AT_ONCE))


def _lesson_id_under(key: str, row: Row) -> str:
    """The id that the same proposal would get there, so that it is still one lesson."""
    parts = [row[name] for name in ("kind", "text", "target", "language", "owner")]
    if row["id"] == lesson_id(row["graph"], *parts):
        return lesson_id(key, *parts)
    return row_id(key, row["id"])[: len(row["id"])]
