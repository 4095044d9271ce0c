"""Taught pairs and words. They are filed under the graph's name, and so outlive its reloads."""

import secrets
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

from sqlalchemy import Delete, Update, delete, select, update

from .database import Storage, now
from .keys import lesson_id
from .tables import facts, lessons


@dataclass(frozen=True, slots=True)
class Lesson:
    kind: Literal["pair", "word"]
    # A question and its query, or a word and the IRI of its term.
    text: str
    target: str
    language: str
    owner: str
    id: str = ""
    created: str = field(default_factory=now)
    approved_by: str | None = None


class Lessons:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph
        self._revision = f"lessons {graph}"

    def revision(self) -> str | None:
        """Changes whenever any process approves or removes a lesson."""
        return self._storage.fact(self._revision)

    def all(self) -> list[Lesson]:
        """The approved ones in the order of their approval, then the proposals."""
        statement = (
            select(*(lessons.c[each.name] for each in fields(Lesson)))
            .where(lessons.c.graph == self._graph)
            .order_by(lessons.c.approved.nulls_last(), lessons.c.created)
        )
        with self._storage.reading() as connection:
            return [Lesson(*row) for row in connection.execute(statement)]

    def add(self, lesson: Lesson) -> str:
        """Its id. The same proposal twice is one lesson."""
        parts = (lesson.kind, lesson.text, lesson.target, lesson.language, lesson.owner)
        id = lesson_id(self._graph, *parts)
        row = {**asdict(lesson), "id": id, "graph": self._graph}
        with self._storage.writing() as connection:
            connection.execute(self._storage.insert(lessons).values(row).on_conflict_do_nothing())
        return id

    def approve(self, id: str, steward: str) -> None:
        self._change(update(lessons).values(approved_by=steward, approved=now()), id)

    def remove(self, id: str) -> None:
        self._change(delete(lessons), id)

    def _change(self, statement: Update | Delete, id: str) -> None:
        token = {"value": secrets.token_hex(8)}
        revise = self._storage.insert(facts).values(name=self._revision, **token)
        with self._storage.writing() as connection:
            connection.execute(statement.where(lessons.c.id == id, lessons.c.graph == self._graph))
            connection.execute(revise.on_conflict_do_update(index_elements=["name"], set_=token))
