"""A request's turn, in a thread. It is stopped when its caller hangs up."""

import asyncio
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from fastapi import Request

from ..chat import Chat
from ..config import limits
from ..turn.progress import Progress
from ..turn_record import Turn
from ..users import User


class Turns:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._threads = CapacityLimiter(limits.API_THREADS)
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def take(
        self,
        request: Request,
        user: User,
        question: str,
        conversation: str | None = None,
        id: Any = None,
    ) -> Turn:
        progress = Progress()
        ask = partial(self._chat.ask, question, conversation, user=user, id=id, progress=progress)
        watching = asyncio.create_task(_stop_when_gone(request, progress))
        try:
            async with self._shares.setdefault(user.name, asyncio.Semaphore(limits.TURNS_A_USER)):
                return await to_thread.run_sync(ask, limiter=self._threads)
        finally:
            watching.cancel()


async def _stop_when_gone(request: Request, progress: Progress) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    progress.stop()
