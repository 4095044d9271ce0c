"""The state of a turn. Only `memory` is stored; the rest starts empty at every turn."""

from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ..exygen import Question, Reuse
from ..exygen.generation.tools import LookUp
from ..exygen.models.model import Reply
from ..grammar.understanding import Context, Reading, Understanding
from ..kg.stores.graph import Result
from .turn_record import Attempt, Route, Turn


class Memory(TypedDict, total=False):
    """Plain JSON, and small."""

    language: str
    context: Context
    # The last answered turns, for the model: each a stand-alone question and its query.
    history: list[list[str]]
    # The whole question of the last answer, if a pair gave it.
    pair_question: str | None


@dataclass(frozen=True, slots=True)
class Plan:
    """A query to run, and where it came from."""

    route: Route
    sparql: str
    reading: Reading | None = None
    reuse: Reuse | None = None
    # The PREFIX lines that were put before a typed query.
    added_lines: int = 0
    # What the model took the question to mean, and the language that it found it to be in.
    meaning: str | None = None
    language: str | None = None
    # The words that a small model gave the grammar in place of the message.
    rewording: str | None = None

    @property
    def is_models_own(self) -> bool:
        """Whether a model wrote the query, and did not only pick a reading."""
        return self.route == "llm" and self.reading is None


class Setback(NamedTuple):
    """Why a turn ends without a result: a sentence of the pack's replies."""

    key: str
    cause: str = ""


class State(TypedDict, total=False):
    memory: Memory

    message: str
    language: str
    by_model: bool
    # The language of a message that is in none of the packs'.
    foreign: str
    understanding: Understanding
    plan: Plan | None
    result: Result
    attempts: list[Attempt]
    setback: Setback
    turn: Turn

    # The model route.
    question: Question
    # Whether the model is a small one, which first advises the grammar.
    consults: bool
    retrieved: dict[str, list[str]]
    draft: Reply
    look_ups: list[LookUp]


@dataclass(frozen=True, slots=True)
class Cue:
    """What a face knows of a message beyond its words."""

    # The `details.memory` of the turn to go on from, if that need not be the conversation's last.
    memory: Memory | None = None
    # Whether to pass over pairs and readings.
    by_model: bool = False

    def state(self) -> State:
        state: State = {"by_model": self.by_model}
        if self.memory is not None:
            state["memory"] = self.memory
        return state
