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
from sqlalchemy import bindparam, delete, select

from ..users import User
from .database import Storage, now, row_id
from .tables import conversations

_SELECT = select(conversations.c.checkpoint).where(conversations.c.id == bindparam("id"))


class Conversations(BaseCheckpointSaver[int]):
    def __init__(self, storage: Storage, graph: str) -> None:
        super().__init__()
        self._storage = storage
        self._graph = graph
        insert = storage.insert(conversations)
        self._upsert = insert.on_conflict_do_update(
            index_elements=["id"],
            set_={"checkpoint": insert.excluded.checkpoint, "updated": insert.excluded.updated},
        )

    def config_for(self, conversation: str, user: User) -> RunnableConfig:
        """The owner is part of the key, so the same name from another user is another chat."""
        thread = row_id(self._graph, user.name, conversation)
        return {"configurable": {"thread_id": thread, "owner": user.name}}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self._storage.reading() as connection:
            stored = connection.scalar(_SELECT, {"id": config["configurable"]["thread_id"]})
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

    def delete_thread(self, thread_id: str) -> None:
        with self._storage.writing() as connection:
            connection.execute(delete(conversations).where(conversations.c.id == thread_id))


def _at(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}
