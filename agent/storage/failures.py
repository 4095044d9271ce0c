"""The questions that got no answer, counted, so that the steward knows what to teach."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from ...kg.support.folding import fold
from ..turn_record import Turn
from .database import Storage, now, row_id
from .tables import failures


@dataclass(frozen=True, slots=True)
class Failure:
    times: int
    question: str
    language: str
    reason: str
    words: str
    last: str


class Failures:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph

    def add(self, question: str, turn: Turn) -> None:
        latest = {
            "question": question,
            "language": turn.language,
            "reason": turn.details.reason or turn.status,
            "words": ", ".join(turn.details.unknown_words),
            "last": now(),
        }
        statement = (
            self._storage.insert(failures)
            .values(id=row_id(self._graph, fold(question)), graph=self._graph, times=1, **latest)
            .on_conflict_do_update(
                index_elements=["id"], set_={**latest, "times": failures.c.times + 1}
            )
        )
        with self._storage.writing() as connection:
            connection.execute(statement)

    def most_frequent(self) -> Iterator[Failure]:
        statement = (
            select(*(failures.c[name] for name in Failure.__slots__))
            .where(failures.c.graph == self._graph)
            .order_by(failures.c.times.desc(), failures.c.last.desc())
        )
        with self._storage.reading() as connection:
            rows = connection.execute(statement).all()
        return (Failure(*row) for row in rows)
