"""Taught pairs and words. They are filed under the graph's name, and so outlive its reloads."""

import json
import secrets
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

from sqlalchemy import select, update

from .database import Storage, now
from .keys import lesson_id, lessons_revision
from .tables import facts, lessons


@dataclass(frozen=True, slots=True)
class Lesson:
    kind: Literal["pair", "word"]
    # A question and its query; or a word, and its term's IRI or a path in a lexicon's notation.
    text: str
    target: str
    language: str
    owner: str
    id: str = ""
    created: str = field(default_factory=now)
    approved_by: str | None = None
    approved: str | None = None
    # When it was undone, rejected or withdrawn. It can be restored.
    removed: str | None = None
    # Of a word: its `word_kind` if one was chosen, and a `thing` to show it on.
    details: dict[str, str] = field(default_factory=dict)


class Lessons:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph
        self._revision = lessons_revision(graph)

    def revision(self) -> str | None:
        """Changes whenever any process approves or removes a lesson."""
        return self._storage.fact(self._revision)

    def all(self) -> list[Lesson]:
        """In the order of their approval, then the proposals; also those that were removed."""
        statement = (
            select(*(lessons.c[each.name] for each in fields(Lesson)))
            .where(lessons.c.graph == self._graph)
            .order_by(lessons.c.approved.nulls_last(), lessons.c.created)
        )
        with self._storage.reading() as connection:
            rows = connection.execute(statement).mappings().all()
        return [Lesson(**{**row, "details": json.loads(row["details"] or "{}")}) for row in rows]

    def add(self, lesson: Lesson) -> str:
        """Its id. The same proposal twice is one lesson."""
        kind = " ".join(filter(None, [lesson.kind, lesson.details.get("word_kind")]))
        id = lesson_id(self._graph, kind, lesson.text, lesson.target, lesson.language, lesson.owner)
        row = {
            **asdict(lesson),
            "id": id,
            "graph": self._graph,
            "details": json.dumps(lesson.details),
        }
        with self._storage.writing() as connection:
            connection.execute(self._storage.insert(lessons).values(row).on_conflict_do_nothing())
        return id

    def approve(self, id: str, steward: str) -> None:
        """It becomes the latest, and so wins over any other pair with its question."""
        self._change(id, approved_by=steward, approved=now(), removed=None)

    def propose_again(self, id: str) -> None:
        self._change(id, approved_by=None, approved=None, removed=None)

    def remove(self, id: str) -> None:
        self._change(id, removed=now())

    def _change(self, id: str, **values: str | None) -> None:
        statement = update(lessons).values(values)
        token = {"value": secrets.token_hex(8)}
        revise = self._storage.insert(facts).values(name=self._revision, **token)
        with self._storage.writing() as connection:
            connection.execute(statement.where(lessons.c.id == id, lessons.c.graph == self._graph))
            connection.execute(revise.on_conflict_do_update(index_elements=["name"], set_=token))
