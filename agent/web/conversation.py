"""What happens when someone opens the chat, sends a message or presses Stop."""

import asyncio
import logging
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

import chainlit as cl
from anyio import CapacityLimiter, to_thread
from chainlit.config import config
from chainlit.server import sio
from chainlit.session import WebsocketSession
from chainlit.types import ThreadDict
from chainlit.utils import wrap_user_function

from ...kg.errors import LexygenError
from ...kg.support.stopping import Stopped
from ..chat import Chat
from ..config.limits import MODEL_QUEUE
from ..turn.progress import Progress
from .cards import Cards
from .history import History
from .messages import Card, card_element, card_message, exchange
from .sign_in import Visitors
from .texts import interface_language

# Seconds before a turn shows its step, and between two looks at it.
_PATIENCE = 0.3

_log = logging.getLogger("lexygen")


@dataclass
class _Work:
    """A card in the making."""

    id: str
    card: asyncio.Task[Card]
    steps: list[str]
    question: str = ""
    progress: Progress = field(default_factory=Progress)

    @property
    def step(self) -> str:
        return "stop" if self.progress.stop_requested.is_set() else self.steps[-1]


class Conversations:
    def __init__(self, chat: Chat, history: History, cards: Cards, visitors: Visitors) -> None:
        self._chat = chat
        self._history = history
        self._cards = cards
        self._visitors = visitors
        # Slow turns must not use up the threads of quick turns, nor those of the pages.
        self._threads = CapacityLimiter(MODEL_QUEUE + 100)
        # By user and chat, the turn under way.
        self._running: dict[tuple[str, str], _Work] = {}

    def register(self) -> None:
        # Chainlit's decorators would add a run, with thumbs whose meaning is not ours.
        config.code.on_chat_start = wrap_user_function(self._open)
        config.code.on_message = self._answer
        cl.on_chat_resume(self._resume)
        # Its own handler writes an English message, and leaves the turn's thread running.
        sio.on("stop", self._stop)

    async def _open(self) -> None:
        language = self._language()
        work = _Work("opening", self._begin(lambda: self._cards.opening(language)), ["open"])
        await cl.context.emitter.send_step(card_message(work.id))
        await self._follow(work)

    async def _answer(self, message: cl.Message) -> None:
        key = _, thread = _chat_of(_websocket())
        if (user := await self._visitors.holder(_websocket().token)) is None:
            await cl.context.emitter.emit("reload", {})
            return
        id, steps = str(uuid.uuid4()), ["parse"]
        question, language, progress = message.content, self._language(), Progress(steps.append)

        def take_turn() -> Card:
            self._history.begin(thread, user.name, question)
            turn = self._chat.ask(
                question, thread, user=user, id=id, language=language, progress=progress
            )
            self._history.add(thread, user.name, turn)
            return self._cards.answer(turn)

        work = self._running[key] = _Work(id, self._begin(take_turn), steps, question, progress)
        try:
            await cl.context.emitter.send_step(card_message(id))
            await self._follow(work)
        finally:
            if self._running.get(key) is work:
                del self._running[key]

    async def _resume(self, thread: ThreadDict) -> None:
        """Someone who comes back during a slow turn finds it under way, and can stop it."""
        session = _websocket()
        work = self._running.get(key := _chat_of(session))
        if work and all(step["id"] != work.id for step in thread["steps"]):
            thread["steps"] += exchange(work.id, key[0], work.question)
            session.current_task = asyncio.create_task(self._rejoin(work))

    async def _rejoin(self, work: _Work) -> None:
        # Chainlit sends the thread after `_resume`, and that replaces all cards.
        await asyncio.sleep(_PATIENCE)
        await cl.context.emitter.emit("task_start", {})
        await self._follow(work)
        await cl.context.emitter.emit("task_end", {})

    async def _stop(self, socket: str) -> None:
        session = WebsocketSession.get(socket)
        if session and (work := self._running.get(_chat_of(session))):
            work.progress.stop()

    def _begin(self, make: Callable[[], Card]) -> asyncio.Task[Card]:
        return asyncio.create_task(to_thread.run_sync(_or_notice, make, limiter=self._threads))

    async def _follow(self, work: _Work) -> None:
        """Send the card when it is ready, and while that takes long, its step."""

        async def send(card: Card) -> None:
            card = {"language": self._language()} | card
            await cl.context.emitter.send_element(card_element(work.id, card))

        shown = None
        while not (await asyncio.wait([work.card], timeout=_PATIENCE))[0]:
            if shown != work.step:
                await send({"kind": "working", "step": (shown := work.step)})
        await send(work.card.result())

    def _language(self) -> str:
        return self._chat.settings.lang or interface_language(_websocket().language)


def _websocket() -> WebsocketSession:
    session = cl.context.session
    assert isinstance(session, WebsocketSession)
    return session


def _chat_of(session: WebsocketSession) -> tuple[str, str]:
    assert session.user is not None
    return session.user.identifier, session.thread_id


def _or_notice(make: Callable[[], Card]) -> Card:
    try:
        return make()
    except Stopped:
        return {"kind": "notice", "notice": "stopped"}
    except LexygenError as error:
        return {"kind": "notice", "notice": "failed", "cause": str(error)}
    except Exception:
        _log.exception("The chat could not show a turn.")
        return {"kind": "notice", "notice": "broken"}
