"""The questions that a steward should look at, counted."""

import json
from dataclasses import dataclass, field, replace
from typing import Literal

from sqlalchemy import select, update

from ..turn_record import Turn
from .database import Storage, now
from .keys import failure_id
from .tables import failures

Kind = Literal["declined", "disliked", "picked", "unsure", "model"]

_ID_LENGTH = 12
_QUERY_LENGTH = 20_000


@dataclass(frozen=True, slots=True)
class Failure:
    times: int
    question: str
    language: str
    reason: str
    words: str
    last: str
    id: str
    kind: Kind
    # What the question got when it was last asked.
    sparql: str | None = None
    understood: str | None = None
    # For a word that was guessed at, the name of the term that it was taken for.
    terms: dict[str, str] = field(default_factory=dict)


class Failures:
    def __init__(self, storage: Storage, graph: str) -> None:
        self._storage = storage
        self._graph = graph

    def add(self, kind: Kind, question: str, turn: Turn, conversation: str = "") -> None:
        """`conversation` is the id of the one that it was asked in, and is deleted with."""
        key = {"graph": self._graph, "id": failure_id(question, kind), "conversation": conversation}
        sparql = turn.sparql if len(turn.sparql or "") <= _QUERY_LENGTH else None
        guessed = (m for m in turn.details.mentions if m["words"] in turn.details.unknown_words)
        terms = {mention["words"]: mention["label"] for mention in guessed}
        details = {"sparql": sparql, "understood": turn.details.understood, "terms": terms}
        latest = {
            "question": question,
            "language": turn.language,
            "reason": turn.details.reason or turn.status,
            "words": ", ".join(turn.details.unknown_words),
            "last": now(),
            "details": json.dumps(details),
            "dismissed": None,
        }
        # One person's thumb counts once, however often it is pressed.
        times = 1 if kind == "disliked" else failures.c.times + 1
        statement = (
            self._storage.insert(failures)
            .values(**key, kind=kind, times=1, **latest)
            .on_conflict_do_update(index_elements=list(key), set_={**latest, "times": times})
        )
        with self._storage.writing() as connection:
            connection.execute(statement)

    def dismiss(self, failure: Failure) -> None:
        """Until it happens again."""
        own = failures.c.graph == self._graph, failures.c.id.startswith(failure.id)
        with self._storage.writing() as connection:
            connection.execute(update(failures).where(*own).values(dismissed=now()))

    def most_frequent(self) -> list[Failure]:
        columns = failures.c["times", "question", "language", "reason", "words", "last"]
        statement = (
            select(failures.c.id, failures.c.kind, failures.c.details, *columns)
            .where(failures.c.graph == self._graph, failures.c.dismissed.is_(None))
            .order_by(failures.c.last.desc())
        )
        found: dict[str, Failure] = {}
        with self._storage.reading() as connection:
            for id, kind, details, times, *rest in connection.execute(statement):
                if id in found:
                    found[id] = replace(found[id], times=found[id].times + times)
                else:
                    fields = (times, *rest, id[:_ID_LENGTH], kind)
                    found[id] = Failure(*fields, **json.loads(details or "{}"))
        return sorted(found.values(), key=lambda failure: -failure.times)
