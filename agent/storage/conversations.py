"""What each conversation remembers after its last finished turn: one row of JSON.

LangGraph's checkpointers keep every step, and start a thread at each turn to store it.
"""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, and_, bindparam, delete, select, update

from ..users import User
from .database import Storage, now
from .keys import conversation_id, row_id
from .tables import conversations, failures

_THE_ONE = and_(conversations.c.graph == bindparam("key"), conversations.c.id == bindparam("row"))
_SELECT = select(conversations.c.checkpoint).where(_THE_ONE)
_SALTS = select(conversations.c.salt).where(conversations.c.salt > "").distinct()


class Conversations:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph
        insert = storage.insert(conversations)
        self._upsert = insert.on_conflict_do_update(
            index_elements=["graph", "id"],
            set_={"checkpoint": insert.excluded.checkpoint, "updated": insert.excluded.updated},
        )

    def memory(self, conversation: str, user: User) -> dict[str, Any]:
        key = {"key": self._graph, "row": conversation_id(user.name, conversation)}
        with self._storage.reading() as connection:
            stored = connection.scalar(_SELECT, key)
            salted = stored is None and self._salted_id(connection, user.name, conversation)
        if salted:
            rename = update(conversations).where(_THE_ONE).values(id=key["row"], salt=None)
            with self._storage.writing() as connection:
                connection.execute(rename, key | {"row": salted})
                stored = connection.scalar(_SELECT, key)
        return {} if stored is None else dict(json.loads(stored))

    def remember(self, conversation: str, user: User, memory: Mapping[str, Any]) -> None:
        row = {
            "graph": self._graph,
            "id": conversation_id(user.name, conversation),
            "owner": user.name,
            "checkpoint": json.dumps(memory),
            "updated": now(),
        }
        with self._storage.writing() as connection:
            connection.execute(self._upsert, row)

    def delete(self, conversation: str, user: User, *, with_failures: bool) -> bool:
        """Whether there was such a conversation."""
        id = conversation_id(user.name, conversation)
        with self._storage.writing() as connection:
            ids = [id, self._salted_id(connection, user.name, conversation) or id]
            rows = [(conversations, conversations.c.id.in_(ids))]
            rows += [(failures, failures.c.conversation.in_(ids))] if with_failures else []
            deleted = [
                connection.execute(delete(table).where(table.c.graph == self._graph, its)).rowcount
                for table, its in rows
            ]
        return any(deleted)

    def _salted_id(self, connection: Connection, owner: str, name: str) -> str | None:
        """The id under which format 1 stored it. The name was not kept, so no migration could."""
        ids = (row_id(salt, owner, name) for salt in connection.scalars(_SALTS).all())
        return next(
            (id for id in ids if connection.scalar(_SELECT, {"key": self._graph, "row": id})), None
        )
