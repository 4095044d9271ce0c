"""One version of a graph and its files, open for turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from langsmith import tracing_context

from ...kg.stores.recent import reusing_results
from ...kg.support.fairness import ASKER
from ...kg.support.garbage import collecting_seldom
from ...kg.support.stopping import STOP
from ..config.settings import LANGUAGES
from ..knowledge.parts import Knowledge
from ..storage.conversations import Conversations
from ..storage.database import Storage
from ..teaching.proposals import Teaching
from ..teaching.review import Review
from ..turn.graph import turn_graph
from ..turn.progress import Progress
from ..turn.steps import PROGRESS, Steps
from ..turn_record import Turn
from ..turn_state import Memory, State
from ..users import User


@dataclass(frozen=True, slots=True)
class Asked:
    given: State
    conversation: str | None
    user: User


class Edition:
    def __init__(self, knowledge: Knowledge, storage: Storage) -> None:
        self.knowledge = knowledge
        try:
            knowledge.open()
        except BaseException:
            knowledge.close()
            raise
        self.teaching = Teaching(knowledge, storage)
        self.review = Review(knowledge, storage, self.teaching)
        self._conversations = Conversations(storage, knowledge.settings.key)
        self._graph = turn_graph(Steps(knowledge)).compile()

    def take_turn(self, asked: Asked) -> Turn:
        """A turn that is stopped, or breaks off, leaves its conversation as it was."""
        self.teaching.catch_up()
        state, conversation = asked.given, asked.conversation
        if conversation is not None and "memory" not in state:
            state = state | {
                "memory": cast(Memory, self._conversations.memory(conversation, asked.user))
            }
        # LANGSMITH_TRACING, set for some other program, would send every turn to LangSmith.
        with tracing_context(enabled=False), reusing_results(), collecting_seldom():
            state = cast(State, self._graph.invoke(state))
        if conversation is not None:
            self._conversations.remember(conversation, asked.user, state["memory"])
        return state["turn"]

    def warm_up(self) -> None:
        """Build now what the first grammar turn in each language would wait for."""
        self.teaching.catch_up()
        fixed = self.knowledge.settings.lang
        for language in [fixed] if fixed else LANGUAGES:
            self.knowledge.grammar.entries(language)


@contextmanager
def on_behalf_of(user: User, progress: Progress) -> Iterator[None]:
    """Work in here waits in the user's place in each queue, and ends when `progress` is stopped."""
    watching, stopping = PROGRESS.set(progress), STOP.set(progress.stop_requested)
    asking = ASKER.set(user.name)
    try:
        yield
    finally:
        PROGRESS.reset(watching)
        STOP.reset(stopping)
        ASKER.reset(asking)
