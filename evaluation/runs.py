"""Asking a benchmark's questions, so that an interrupted run goes on where it stopped."""

import json
import re
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..kg.errors import LexygenError, QueryError
from ..kg.pairs.question_record import Record
from .answer_metrics import CLAIMS, Turn, is_correct
from .benchmark import Execute
from .figures import Outcome, last_query

FORMAT_VERSION = 1
# So many errors in a row mean that a server is down, and the figures would only measure that.
MAX_ERRORS = 5

# Given a question and the name of its conversation, returns the turn as `lexygen ask --json` does.
Ask = Callable[[Record, str], Turn]


class RunFolder:
    """Holds a file of turns for each variant. Only an unfinished run is ever resumed."""

    def __init__(self, path: Path, settings: Mapping[str, Any], *, restart: bool = False) -> None:
        self.path = path
        self._state_file, self._turns = path / "run.json", path / "turns"
        self._state = {"format": FORMAT_VERSION, "settings": json.loads(json.dumps(settings))}
        earlier = self._earlier_state()
        self.resumed = bool(earlier) and not earlier.get("finished") and not restart
        if self.resumed and earlier != self._state:
            raise LexygenError(
                f"{path} holds an unfinished run with other settings. "
                "Choose another folder, or pass --restart to discard that run."
            )
        if earlier and not self.resumed:
            shutil.rmtree(self._turns, ignore_errors=True)
        self._turns.mkdir(parents=True, exist_ok=True)
        self._state_file.write_text(json.dumps(self._state, indent=2), encoding="utf-8")

    def turns_file(self, variant: str) -> Path:
        return self._turns / (re.sub(r"[^\w+.-]+", "-", variant) + ".jsonl")

    def finish(self) -> None:
        state = {**self._state, "finished": True}
        self._state_file.write_text(json.dumps(state, indent=2), encoding="utf-8")

    def _earlier_state(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._state_file.read_text(encoding="utf-8")))
        if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
            raise LexygenError(f"{self.path} holds other files. Name a new or an empty folder.")
        return {}


def run(questions: Sequence[Record], ask: Ask, execute: Execute, file: Path) -> Iterator[Outcome]:
    """Each turn is appended to `file` as soon as it is over."""
    saved = read_turns(file) if file.exists() else {}
    done = {name: turn for name, turn in saved.items() if turn.get("status") != "error"}
    # A conversation that was broken off starts again, for its later turns need the earlier ones.
    broken = {question.conversation for question in questions if question.id not in done} - {None}
    token, errors = uuid.uuid4().hex, 0
    with file.open("a", encoding="utf-8") as stream:
        if stream.tell():
            stream.write("\n")  # the last line may have been cut short
        for position, question in enumerate(questions):
            turn = done.get(question.id) if question.conversation not in broken else None
            if turn is None:
                name = f"c-{question.conversation}" if question.conversation else question.id
                turn = _completed(ask(question, f"{token}-{name}"), question, execute)
                if turn.get("choices") and question.answer is not None:
                    turn = {**turn, "picks": _picks(questions[: position + 1], turn, ask)}
                stream.write(json.dumps(turn) + "\n")
                stream.flush()
            errors = errors + 1 if turn.get("status") == "error" else 0
            if errors == MAX_ERRORS:
                raise LexygenError(
                    f"{errors} turns in a row ended in an error. Mend the cause, and give the same "
                    f"command to go on. The last reply was: {turn.get('text')}"
                )
            yield Outcome(question, turn)


def read_turns(file: Path) -> dict[str, Turn]:
    """By id. A line that an interruption cut short is passed over."""
    turns = {}
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):
                turn = json.loads(line)
                turns[str(turn["id"])] = turn
    return turns


def _picks(asked: Sequence[Record], turn: Turn, ask: Ask) -> list[Turn]:
    """The turn that each choice leads to, up to the first right one.

    Each is tried in a conversation of its own, so that the scored one goes on with no help.
    """
    question, picks = asked[-1], []
    leading_up = [
        q for q in asked[:-1] if q.conversation and q.conversation == question.conversation
    ]
    for choice in turn["choices"]:
        name = uuid.uuid4().hex
        for record in (*leading_up, question):
            ask(replace(record, conversation=name), name)
        picks.append(ask(replace(question, question=choice, conversation=name), name))
        if is_correct(question, picks[-1]):
            break
    return picks


def _completed(turn: Turn, question: Record, execute: Execute) -> Turn:
    """A query that the checks held back was never run, so run it to learn whether it can."""
    query, executes = last_query(turn), turn.get("status") in CLAIMS
    if query and not executes:
        with suppress(QueryError):
            execute(query)
            executes = True
    return {**turn, "id": question.id, "executes": executes}
