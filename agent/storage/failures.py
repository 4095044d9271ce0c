"""The questions that got no answer, counted, so that the steward knows what to teach."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import select

from ..turn_record import Turn
from .database import Storage, now
from .keys import failure_id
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

    def add(self, question: str, turn: Turn, conversation: str = "") -> None:
        """`conversation` is the id of the one that it was asked in, and is deleted with."""
        kind = "declined"
        key = {"graph": self._graph, "id": failure_id(question, kind), "conversation": conversation}
        latest = {
            "question": question,
            "language": turn.language,
            "reason": turn.details.reason or turn.status,
            "words": ", ".join(turn.details.unknown_words),
            "last": now(),
        }
        statement = (
            self._storage.insert(failures)
            .values(**key, kind=kind, times=1, **latest)
            .on_conflict_do_update(
                index_elements=list(key), set_={**latest, "times": failures.c.times + 1}
            )
        )
        with self._storage.writing() as connection:
            connection.execute(statement)

    def most_frequent(self) -> Iterator[Failure]:
        statement = (
            select(failures.c.id, *(failures.c[name] for name in Failure.__slots__))
            .where(failures.c.graph == self._graph)
            .order_by(failures.c.last.desc())
        )
        found: dict[str, Failure] = {}
        with self._storage.reading() as connection:
            for id, times, *rest in connection.execute(statement):
                latest = found.get(id) or Failure(0, *rest)
                found[id] = replace(latest, times=latest.times + times)
        return iter(sorted(found.values(), key=lambda failure: -failure.times))
