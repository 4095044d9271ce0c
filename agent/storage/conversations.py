"""LangGraph's checkpointer, on either database.

LangGraph's own savers keep every checkpoint. Only the last is ever read, so here a conversation is
one row of plain JSON, however long it runs.
"""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from sqlalchemy import Connection, and_, bindparam, delete, select, update

from ..users import User
from .database import Storage, now
from .keys import conversation_id, row_id
from .tables import conversations, failures

_THE_ONE = and_(conversations.c.graph == bindparam("key"), conversations.c.id == bindparam("row"))
_SELECT = select(conversations.c.checkpoint).where(_THE_ONE)
_SALTS = select(conversations.c.salt).where(conversations.c.salt > "").distinct()


class Conversations(BaseCheckpointSaver[int]):
    def __init__(self, storage: Storage, graph: str) -> None:
        super().__init__()
        self._storage = storage
        self._graph = graph
        insert = storage.insert(conversations)
        self._upsert = insert.on_conflict_do_update(
            index_elements=["graph", "id"],
            set_={"checkpoint": insert.excluded.checkpoint, "updated": insert.excluded.updated},
        )

    def config_for(self, conversation: str, user: User) -> RunnableConfig:
        thread = conversation_id(user.name, conversation)
        return {"configurable": {"thread_id": thread, "owner": user.name, "name": conversation}}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        given = config["configurable"]
        key = {"key": self._graph, "row": given["thread_id"]}
        with self._storage.reading() as connection:
            stored = connection.scalar(_SELECT, key)
            salted = stored is None and self._salted_id(connection, given["owner"], given["name"])
        if salted:
            rename = update(conversations).where(_THE_ONE).values(id=key["row"], salt=None)
            with self._storage.writing() as connection:
                connection.execute(rename, key | {"row": salted})
                stored = connection.scalar(_SELECT, key)
        if stored is None:
            return None
        checkpoint, step = json.loads(stored)
        return CheckpointTuple(_at(config, checkpoint), checkpoint, {"step": step}, None, [])

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # A turn that was stopped, or that broke off, has not written its memory.
        if "memory" in new_versions:
            row = {
                "id": config["configurable"]["thread_id"],
                "graph": self._graph,
                "owner": config["configurable"]["owner"],
                "checkpoint": json.dumps([checkpoint, metadata["step"]]),
                "updated": now(),
            }
            with self._storage.writing() as connection:
                connection.execute(self._upsert, row)
        return _at(config, checkpoint)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """A turn is never resumed midway."""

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


def _at(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}
