"""Where on the page a message comes from, and so which conversation it goes on from.

A tab may not show a chat's last turn, and a click may be made on any earlier card.
"""

from dataclasses import dataclass, field, replace
from typing import cast

from pydantic import BaseModel

from ...grammar.dialogue.context import pointing_at
from ...grammar.understanding import Understanding
from ..chat import Chat
from ..turn_record import Turn
from ..turn_state import Cue, Memory
from .history import History


class Click(BaseModel):
    """The page sends this just before `message`."""

    message: str
    # The turn whose card was clicked, or else the last that the tab shows.
    after: str | None = None
    # The things of its table, if the reader has sorted it.
    rows: list[str] = []
    # The IRI of a name that was clicked.
    thing: str | None = None
    # To ask that turn's question again: of the model, or in another reading of these words.
    by_model: bool = False
    other_reading_of: str | None = None


@dataclass(frozen=True, slots=True)
class Start:
    cue: Cue = field(default_factory=Cue)
    # The turn that the new one goes on from.
    follows: str | None = None


class Clicks:
    def __init__(self, chat: Chat, history: History) -> None:
        self._chat = chat
        self._history = history

    def start(self, click: Click | None, owner: str) -> Start:
        if click is None:
            return Start()
        if (turn := self._turn(click.after, owner)) is None:
            return Start(Cue({}))
        if click.by_model:
            asked = self._first_asked(turn, owner)
            return Start(Cue(self._before(asked, owner), by_model=True), asked.details.follows)
        if click.other_reading_of is not None:
            offered = self.other_readings(turn, click.other_reading_of, owner)
            memory: Memory = {"language": turn.language, "context": offered.context}
            asked = self._first_asked(turn, owner)
            return Start(Cue(self._before(asked, owner) | memory), asked.details.follows)
        if turn.details.memory is None:
            # It was stored before turns kept their conversation.
            return Start(follows=turn.id)
        memory = cast(Memory, turn.details.memory)
        context = memory.get("context", {})
        if click.rows and turn.labels.keys() >= set(click.rows):
            context = {**context, "rows": click.rows}
        if click.thing and click.thing in _things_shown(turn):
            context = pointing_at(context, turn.language, click.message, click.thing)
        return Start(Cue(memory | {"context": context}), turn.id)

    def other_readings(self, turn: Turn, words: str, owner: str) -> Understanding:
        """Of the turn's question; with `words`, those in which these mean something else."""
        asked = self._first_asked(turn, owner)
        context = self._before(asked, owner).get("context", {})
        grammar = self._chat.knowledge.grammar
        return grammar.alternatives(asked.question, turn.language, context, words, turn.sparql)

    def _first_asked(self, turn: Turn, owner: str) -> Turn:
        """For a turn that picked a choice, the turn with the question that it was offered for."""
        earlier = self._turn(turn.details.follows, owner)
        if earlier and turn.question in earlier.choices:
            return earlier
        return replace(turn, question=turn.details.picked_for or turn.question)

    def _before(self, turn: Turn, owner: str) -> Memory:
        earlier = self._turn(turn.details.follows, owner)
        return cast(Memory, (earlier.details.memory if earlier else None) or {})

    def _turn(self, id: str | None, owner: str) -> Turn | None:
        stored = self._history.turn(id, owner) if id else None
        return stored.turn if stored else None


def _things_shown(turn: Turn) -> set[str]:
    return {*turn.labels, *(iri for link in turn.details.backlinks for iri in link["labels"])}
