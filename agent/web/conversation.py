"""What happens when someone opens the chat, sends a message or presses Stop."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast
from weakref import WeakKeyDictionary

import chainlit as cl
from anyio import CapacityLimiter, to_thread
from chainlit.config import config
from chainlit.server import sio
from chainlit.session import WebsocketSession
from chainlit.types import ThreadDict
from chainlit.utils import wrap_user_function
from pydantic import ValidationError

from ...kg.errors import LexygenError
from ...kg.support.stopping import Stopped
from ..chat import Chat
from ..config.limits import MODEL_QUEUE
from ..storage.database import StorageError
from ..turn.progress import Progress
from ..turn_record import Details, Turn
from ..users import User
from .cards import STILL_RUNNING, Cards
from .clicks import Click, Clicks
from .history import PULSE_SECONDS, History
from .messages import Card, card_element, card_message
from .sign_in import Visitors
from .texts import interface_language

# Seconds before a turn shows its step, and between two looks at it.
_PATIENCE = 0.3

_log = logging.getLogger("lexygen")


@dataclass
class _Work:
    """A card in the making."""

    id: str
    steps: list[str]
    # Whether the history holds it as running.
    stored: bool = False
    stopped_by_user: bool = False
    progress: Progress = field(init=False)

    def __post_init__(self) -> None:
        self.progress = Progress(self.steps.append)

    def stop(self) -> None:
        self.stopped_by_user = True
        self.progress.stop()

    @property
    def step(self) -> str:
        return "stop" if self.stopped_by_user else self.steps[-1]


@dataclass
class _Tab:
    click: Click | None = None
    # The turn that its Stop button ends: its own, or the id of one that it found under way.
    running: _Work | str | None = None


class Conversations:
    def __init__(self, chat: Chat, history: History, cards: Cards, visitors: Visitors) -> None:
        self._chat = chat
        self._history = history
        self._cards = cards
        self._visitors = visitors
        self._clicks = Clicks(chat, history)
        # Slow turns must not use up the threads of quick turns, nor those of the pages.
        self._threads = CapacityLimiter(MODEL_QUEUE + 100)
        self._tabs: WeakKeyDictionary[WebsocketSession, _Tab] = WeakKeyDictionary()

    def register(self) -> None:
        # Chainlit's decorators would add a run, with thumbs whose meaning is not ours.
        config.code.on_chat_start = wrap_user_function(self._open)
        config.code.on_message = self._answer
        config.code.on_window_message = self._note_click
        cl.on_chat_resume(self._resume)
        # Its own handler writes an English message, and leaves the turn's thread running.
        sio.on("stop", self._stop)

    async def _open(self) -> None:
        language = self._language()
        await self._show(_Work("opening", ["open"]), lambda: self._cards.opening(language))

    async def _note_click(self, data: object) -> None:
        # Chainlit passes on whatever any script posts to the window.
        with suppress(ValidationError):
            self._tab().click = Click.model_validate(data)

    async def _answer(self, message: cl.Message) -> None:
        session, tab, question = _websocket(), self._tab(), message.content
        click = tab.click if tab.click and tab.click.message.strip() == question.strip() else None
        tab.click = None
        work = tab.running = _Work(str(uuid.uuid4()), ["parse"])
        if (user := await self._visitors.holder(session.token)) is None:
            await cl.context.emitter.emit("reload", {})
            return
        asked = Turn(work.id, question, self._language(), "error")
        await self._show(work, lambda: self._take_turn(work, asked, session.thread_id, user, click))

    def _take_turn(
        self, work: _Work, asked: Turn, thread: str, user: User, click: Click | None
    ) -> Card:
        turn = replace(asked, details=Details(reason="interrupted"))
        self._history.start(thread, user.name, turn)
        work.stored = True
        try:
            start = self._clicks.start(click, user.name)
            turn = self._chat.ask(
                asked.question,
                thread,
                user=user,
                id=asked.id,
                language=asked.language,
                progress=work.progress,
                cue=start.cue,
            )
            # A turn that broke off leaves the conversation as it was.
            memory = turn.details.memory or cast(dict[str, Any] | None, start.cue.memory)
            turn = replace(
                turn, details=replace(turn.details, memory=memory, follows=start.follows)
            )
        except Stopped:
            # A server that shuts down also stops its turns.
            if work.stopped_by_user:
                turn = replace(asked, details=Details(reason="stopped"))
        finally:
            self._history.finish(turn)
        return self._cards.answer(turn)

    async def _resume(self, thread: ThreadDict) -> None:
        """Someone who comes back during a slow turn finds it under way, and can stop it."""
        elements = thread["elements"] or []
        running = [each["forId"] for each in elements if each["props"] == STILL_RUNNING]
        if ids := [id for id in running if id]:
            rejoining = self._rejoin(ids, thread["userIdentifier"] or "")
            _websocket().current_task = asyncio.create_task(rejoining)

    async def _rejoin(self, ids: list[str], owner: str) -> None:
        # Chainlit sends the thread after `_resume`, and that replaces all cards.
        await asyncio.sleep(_PATIENCE)
        await cl.context.emitter.emit("task_start", {})
        for id in ids:
            self._tab().running = id
            while stored := await to_thread.run_sync(self._history.turn, id, owner):
                if not stored.running:
                    await self._send(id, await to_thread.run_sync(self._cards.stored, stored))
                    break
                await asyncio.sleep(_PATIENCE)
        await cl.context.emitter.emit("task_end", {})

    async def _stop(self, socket: str) -> None:
        session = WebsocketSession.get(socket)
        running = self._tabs[session].running if session and session in self._tabs else None
        if isinstance(running, _Work):
            running.stop()
        elif running:
            await to_thread.run_sync(self._history.ask_to_stop, running)

    async def _show(self, work: _Work, make: Callable[[], Card]) -> None:
        """Send the card when it is ready, and while that takes long, its step."""
        card = asyncio.create_task(to_thread.run_sync(_or_notice, make, limiter=self._threads))
        await cl.context.emitter.send_step(card_message(work.id))
        shown, pulsed = None, time.monotonic()
        while not (await asyncio.wait([card], timeout=_PATIENCE))[0]:
            if shown != work.step:
                await self._send(work.id, {"kind": "working", "step": (shown := work.step)})
            if work.stored and time.monotonic() - pulsed > PULSE_SECONDS:
                pulsed = time.monotonic()
                with suppress(StorageError):
                    if await to_thread.run_sync(self._history.pulse, work.id):
                        work.stop()
        await self._send(work.id, card.result())

    async def _send(self, id: str, card: Card) -> None:
        card = {"language": self._language()} | card
        await cl.context.emitter.send_element(card_element(id, card))

    def _tab(self) -> _Tab:
        return self._tabs.setdefault(_websocket(), _Tab())

    def _language(self) -> str:
        return self._chat.settings.lang or interface_language(_websocket().language)


def _websocket() -> WebsocketSession:
    session = cl.context.session
    assert isinstance(session, WebsocketSession)
    return session


def _or_notice(make: Callable[[], Card]) -> Card:
    try:
        return make()
    except LexygenError as error:
        return {"kind": "notice", "notice": "failed", "cause": str(error)}
    except Exception:
        _log.exception("The chat could not show a turn.")
        return {"kind": "notice", "notice": "broken"}
