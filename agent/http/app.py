"""The API's routes as one application."""

import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from ...kg.errors import BusyError, LexygenError
from ...kg.support.fairness import ASKER
from ..access.accounts import Accounts
from ..chat import Chat
from .callers import Callers
from .gate import Gate
from .metadata import metadata_routes
from .questions import question_routes

_PROBES_AT_ONCE = 8
_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "No valid token, on a server with sign-in"},
    403: {"description": "A foreign Host or Origin"},
    413: {"description": "The request is too large"},
    429: {"description": "Too many requests. Retry-After gives the seconds to wait"},
    503: {"description": "The graph or the database is down"},
}


def create_app(chat: Chat, accounts: Accounts | None = None) -> FastAPI:
    """Without `accounts`, every caller is the local user, and must call a loopback name."""
    # FastAPI's own page would load its scripts from another host.
    app = FastAPIOffline(
        title="Lexygen",
        version=version("lexygen"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={LexygenError: _unavailable, RequestValidationError: _invalid},
    )
    app.add_middleware(Gate, loopback_only=accounts is None)
    callers = Callers(accounts, chat.settings.requests_per_minute)
    routers = [question_routes(chat, callers), metadata_routes(chat, callers)]
    for router in routers:
        app.include_router(router, responses=_REFUSALS)
    # Or the chat, which is mounted at the root, would answer these with its page.
    unknown = _UnknownRequest([route for router in routers for route in router.routes])
    for path in ("/api", "/api/{rest:path}", "/text2sparql"):
        app.router.routes.append(Route(path, unknown, include_in_schema=False))

    # Threads of its own, so that it answers when all others are taken.
    probes = CapacityLimiter(_PROBES_AT_ONCE)

    @app.get("/health", tags=["Health"], responses={503: {"description": "A part is down"}})
    async def health() -> JSONResponse:
        """Needs no token, and so names no cause: `lexygen doctor` does.

        The status is ok, busy (slow turns fill the server), stale (a changed file cannot be
        read, so the version before is served), or down.
        """
        status, down = await to_thread.run_sync(_health, chat, limiter=probes)
        return JSONResponse({"status": status, "down": down}, 503 if down else 200)

    return app


def _health(chat: Chat) -> tuple[str, list[str]]:
    probes: dict[str, Callable[[], object]] = {
        "graph": chat.knowledge.probe,
        "database": lambda: chat.storage.fact("format"),
    }
    down, is_busy = [], chat.is_busy
    # As a user of its own, the probe does not queue behind anyone's slow queries.
    ASKER.set("")
    for name, probe in probes.items():
        try:
            probe()
        except BusyError:
            is_busy = True
        except LexygenError:
            down.append(name)
    if down:
        return "down", down
    return "stale" if chat.watcher.freshness == "unreadable" else "busy" if is_busy else "ok", []


class _UnknownRequest:
    def __init__(self, routes: list[BaseRoute]) -> None:
        self._routes = [route for route in routes if isinstance(route, Route)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route in self._routes:
            if route.path_regex.match(scope["path"]):
                allowed = ", ".join(sorted(route.methods or ()))
                raise HTTPException(405, f"This route takes {allowed}.", {"Allow": allowed})
        raise HTTPException(404, "There is no such route. /docs lists them.")


async def _unavailable(request: Request, error: LexygenError) -> Response:
    return JSONResponse({"detail": str(error)}, 503)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI would echo the input, which need not be text that JSON can hold."""
    detail = [{key: each[key] for key in ("type", "loc", "msg")} for each in error.errors()]
    return Response(json.dumps({"detail": detail}), 422, media_type="application/json")
