"""What happens when someone opens the chat, sends a message or presses Stop."""

import asyncio
import logging
import uuid
from collections.abc import Callable

import chainlit as cl
from anyio import CapacityLimiter, to_thread
from chainlit.config import config
from chainlit.server import sio
from chainlit.session import WebsocketSession
from chainlit.types import ThreadDict
from chainlit.utils import wrap_user_function

from ...kg.errors import LexygenError
from ...kg.stopping import Stopped
from ..chat import Chat
from ..limits import MODEL_QUEUE
from ..progress import Progress
from ..users import User
from .cards import Cards
from .history import History
from .messages import Card, card_element, card_message
from .sign_in import Visitors
from .texts import interface_language

# Seconds before a turn shows its step, and between two looks at it.
_PATIENCE = 0.3

_log = logging.getLogger("lexygen")


class Conversations:
    def __init__(self, chat: Chat, history: History, cards: Cards, visitors: Visitors) -> None:
        self._chat = chat
        self._history = history
        self._cards = cards
        self._visitors = visitors
        # Slow turns must not use up the threads of quick turns, nor those of the pages.
        self._threads = CapacityLimiter(MODEL_QUEUE + 100)
        self._running: dict[str, Progress] = {}

    def register(self) -> None:
        # Chainlit's decorators would add a run, with thumbs whose meaning is not ours.
        config.code.on_chat_start = wrap_user_function(self._open)
        config.code.on_message = self._answer
        cl.on_chat_resume(self._resume)
        # Its own handler writes an English message, and leaves the turn's thread running.
        sio.on("stop", self._stop)

    async def _open(self) -> None:
        language = self._language()
        await self._show("opening", lambda: self._cards.opening(language), lambda: "open")

    async def _resume(self, thread: ThreadDict) -> None:
        """The agent holds the conversation. Chainlit resumes a chat only if this is here."""

    async def _answer(self, message: cl.Message) -> None:
        session = cl.context.session
        user = await self._visitors.user(session.user.identifier) if session.user else None
        if user is None:
            await sio.emit("reload", {}, to=_websocket().socket_id)
            return
        id, steps = str(uuid.uuid4()), ["parse"]
        progress = self._running[session.id] = Progress(steps.append)
        try:
            await self._show(
                id,
                lambda: self._turn(id, message.content, session.thread_id, user, progress),
                lambda: "stop" if progress.stop_requested.is_set() else steps[-1],
            )
        finally:
            if self._running.get(session.id) is progress:
                del self._running[session.id]

    async def _stop(self, socket: str) -> None:
        session = WebsocketSession.get(socket)
        if session and (progress := self._running.get(session.id)):
            progress.stop()

    def _turn(self, id: str, question: str, thread: str, user: User, progress: Progress) -> Card:
        self._history.begin(thread, user.name, question)
        turn = self._chat.ask(question, thread, user=user, id=id, progress=progress)
        self._history.add(thread, user.name, turn)
        return self._cards.answer(turn)

    async def _show(self, id: str, make: Callable[[], Card], step: Callable[[], str]) -> None:
        """Send the card that `make` returns, and while that takes long, its step."""
        emitter, language = cl.context.emitter, self._language()
        work = asyncio.create_task(to_thread.run_sync(_or_notice, make, limiter=self._threads))
        await emitter.send_step(card_message(id))
        shown = None
        while not (await asyncio.wait([work], timeout=_PATIENCE))[0]:
            if shown != step():
                shown = step()
                card = {"kind": "working", "language": language, "step": shown}
                await emitter.send_element(card_element(id, card))
        await emitter.send_element(card_element(id, {"language": language} | work.result()))

    def _language(self) -> str:
        return self._chat.settings.lang or interface_language(_websocket().language)


def _websocket() -> WebsocketSession:
    session = cl.context.session
    assert isinstance(session, WebsocketSession)
    return session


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
