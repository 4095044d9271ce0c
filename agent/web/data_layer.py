"""The history as Chainlit asks for it."""

from typing import Any

from anyio import to_thread
from chainlit.data.base import BaseDataLayer
from chainlit.types import PageInfo, PaginatedResponse, Pagination, ThreadDict, ThreadFilter
from chainlit.user import PersistedUser, User

from .. import users
from ..chat import Chat
from .cards import Cards
from .history import History, Thread
from .messages import card_element, exchange

_PAGE_LIMIT = 100
_SEARCH_LIMIT = 1_000


class DataLayer(BaseDataLayer):
    """Chainlit checks a thread's author before it shows, renames or deletes the thread."""

    def __init__(self, chat: Chat, history: History, cards: Cards) -> None:
        self._chat = chat
        self._history = history
        self._cards = cards

    async def get_user(self, identifier: str) -> PersistedUser:
        return PersistedUser(id=identifier, identifier=identifier, createdAt="")

    async def create_user(self, user: User) -> PersistedUser:
        return await self.get_user(user.identifier)

    async def get_thread_author(self, thread_id: str) -> str:
        thread = await to_thread.run_sync(self._history.thread, thread_id)
        return thread.owner if thread else ""

    async def get_thread(self, thread_id: str) -> ThreadDict | None:
        return await to_thread.run_sync(self._whole_thread, thread_id)

    async def list_threads(
        self, pagination: Pagination, filters: ThreadFilter
    ) -> PaginatedResponse[ThreadDict]:
        owner, count = filters.userId or "", max(1, min(pagination.first, _PAGE_LIMIT))
        if filters.search and filters.search.strip():
            # The search box asks for 20, and never for a second page.
            found = await to_thread.run_sync(self._history.search, owner, filters.search)
            count = _SEARCH_LIMIT
        else:
            listing = self._history.threads
            found = await to_thread.run_sync(listing, owner, count + 1, pagination.cursor)
        page = found[:count]
        cursors = (page[0].updated, page[-1].updated) if page else (None, None)
        return PaginatedResponse(PageInfo(len(found) > count, *cursors), list(map(_outline, page)))

    async def update_thread(
        self,
        thread_id: str,
        name: str | None = None,
        user_id: str | None = None,
        metadata: dict[Any, Any] | None = None,
        tags: list[str] | None = None,
    ) -> None:
        # Metadata is dropped: through it, a request could make a thread public.
        if user_id is not None:
            await to_thread.run_sync(self._history.begin, thread_id, user_id, name or "")
        elif name is not None:
            await to_thread.run_sync(self._history.rename, thread_id, name)

    async def delete_thread(self, thread_id: str) -> None:
        owner = users.User(await self.get_thread_author(thread_id))
        await to_thread.run_sync(self._chat.forget, thread_id, owner)
        await to_thread.run_sync(self._history.remove, thread_id)

    def _whole_thread(self, thread_id: str) -> ThreadDict | None:
        if not (thread := self._history.thread(thread_id)):
            return None
        whole, turns = _outline(thread), self._history.turns(thread_id)
        for each in turns:
            whole["steps"] += exchange(each.turn.id, thread.owner, each.turn.question)
        whole["elements"] = [card_element(each.turn.id, self._cards.stored(each)) for each in turns]
        return whole

    async def _unused(self, *arguments: Any, **options: Any) -> Any:
        """Messages and elements are made from the stored turns, and never taken from a browser."""

    create_step = update_step = delete_step = get_favorite_steps = _unused
    create_element = get_element = delete_element = _unused
    upsert_feedback = delete_feedback = build_debug_url = close = _unused


def _outline(thread: Thread) -> ThreadDict:
    return ThreadDict(
        id=thread.id,
        # The sidebar groups by this date, and a chat belongs to the day of its last turn.
        createdAt=thread.updated,
        name=thread.name,
        userId=thread.owner,
        userIdentifier=thread.owner,
        tags=None,
        metadata={},
        steps=[],
        elements=[],
    )
