"""Chainlit and the cards' own routes as one application."""

from urllib.parse import urlencode

import chainlit as cl
from chainlit.auth import create_jwt, get_token_from_cookies, set_auth_cookie
from chainlit.config import config
from chainlit.server import app as chainlit_app
from fastapi import FastAPI, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...kg.errors import LexygenError
from ..access.accounts import Accounts
from ..chat import Chat
from ..users import LOCAL_USER
from .app_root import FRONTEND
from .cards import Cards
from .chat_links import ChatLinks
from .conversation import Conversations
from .data_layer import DataLayer
from .history import History
from .lesson_routes import lesson_routes
from .routes import completion_routes, turn_routes
from .sign_in import Visitors
from .texts import interface_language

# Chainlit's page has inline scripts, and compiles custom elements in the browser.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Routes of Chainlit that the chat has no use for. Some take a file, a URL or a command.
_CLOSED = (
    *("/mcp", "/copilot", "/feedback", "/auth/jwt", "/auth/oauth", "/project/action"),
    *("/project/element", "/project/file", "/project/share", "/project/thread/share"),
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def build_site(chat: Chat, accounts: Accounts | None) -> ASGIApp:
    history = History(chat.storage, chat.settings.key)
    cards = Cards(chat)
    visitors = Visitors(accounts)
    visitors.register()
    cl.data_layer(lambda: DataLayer(chat, history, cards))
    Conversations(chat, history, cards, visitors).register()
    # The page knows this value, though Chainlit's settings do not.
    config.ui.default_theme = "system"

    site = FastAPI(openapi_url=None, exception_handlers={LexygenError: _explain})
    site.include_router(turn_routes(chat, history, cards, visitors))
    site.include_router(completion_routes(chat, cards, visitors))
    site.include_router(lesson_routes(chat, cards, visitors))
    site.router.routes.append(Route("/thread/{id}", ChatLinks(chainlit_app, history, visitors)))
    site.mount(
        "/assets", GZipMiddleware(StaticFiles(directory=FRONTEND / "assets"), compresslevel=1)
    )
    site.mount("/", chainlit_app)
    return _Gate(site, visitors, chat.settings.lang)


async def _explain(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400)


class _Gate:
    """What every request passes, on its way to Chainlit and back."""

    def __init__(self, site: ASGIApp, visitors: Visitors, language: str | None) -> None:
        self._site = site
        self._visitors = visitors
        self._language = language

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(_CLOSED):
            await JSONResponse({"detail": "Not Found"}, 404)(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        token = get_token_from_cookies(connection.cookies)
        signed_in = await self._check_credentials(connection, token)
        if scope["type"] == "websocket" and not self._visitors.are_local:
            self._visitors.watch_tabs()
            receive = self._while_signed_in(receive, token)
        # Another sign-in replaces the cookie, but not the sockets of the tabs that are open.
        ends_session = scope.get("method") == "POST" and scope["path"] in ("/login", "/logout")
        # Chainlit knows de-DE, and gives de-CH English.
        if tag := connection.query_params.get("language"):
            language = self._language or interface_language(tag)
            if scope["path"].startswith("/project/"):
                query = {**connection.query_params, "language": language}
                scope["query_string"] = urlencode(query).encode()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                if ends_session and message["status"] == 200:
                    await self._visitors.sign_out(token)
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not scope["path"].startswith("/assets/"):
                    headers["Cache-Control"] = "private, no-cache"
                if self._visitors.are_local and not signed_in and "set-cookie" not in headers:
                    headers.append("Set-Cookie", _local_cookie(scope))
            await send(message)

        await self._site(scope, receive, send_with_headers)

    def _while_signed_in(self, receive: Receive, token: str | None) -> Receive:
        """Chainlit checks a socket's token only when it connects."""

        async def checked() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive" or await self._visitors.holder(token):
                return message
            await self._visitors.clear_ended_tabs()
            return {"type": "websocket.disconnect", "code": 1008}

        return checked

    async def _check_credentials(self, connection: HTTPConnection, token: str | None) -> bool:
        """Chainlit trusts a token until it expires, even after its session has ended."""
        user = await self._visitors.holder(token)
        unwanted = {b"authorization"} if user else {b"authorization", b"cookie"}
        headers = connection.scope["headers"]
        connection.scope["headers"] = [header for header in headers if header[0] not in unwanted]
        return user is not None


def _local_cookie(scope: Scope) -> str:
    """It spares the local user a detour over the sign-in page, which forgets the address."""
    response = Response()
    set_auth_cookie(Request(scope), response, create_jwt(cl.User(LOCAL_USER.name)))
    return response.headers["set-cookie"]
