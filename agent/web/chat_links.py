"""The address of a chat, opened by someone whom Chainlit would leave on a dead page."""

from urllib.parse import quote

from anyio import to_thread
from chainlit.auth import get_token_from_cookies
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..users import LOCAL_USER
from .history import History
from .sign_in import Visitors


class ChatLinks:
    """Serves /thread/{id}. The page reads what follows the # of a redirection."""

    def __init__(self, page: ASGIApp, history: History, visitors: Visitors) -> None:
        self._page = page
        self._history = history
        self._visitors = visitors

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        elsewhere = await self._elsewhere(Request(scope))
        await (RedirectResponse(elsewhere, 303) if elsewhere else self._page)(scope, receive, send)

    async def _elsewhere(self, request: Request) -> str | None:
        id, token = request.path_params["id"], get_token_from_cookies(request.cookies)
        user = LOCAL_USER if self._visitors.are_local else await self._visitors.holder(token)
        if user is None:
            return f"/login#chat={quote(id, safe='')}"
        thread = await to_thread.run_sync(self._history.thread, id)
        return None if thread and thread.owner == user.name else "/#no-such-chat"
