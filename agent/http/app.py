"""The API's routes as one application."""

import json
from collections.abc import Callable
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline

from ...kg.errors import LexygenError
from ..access.accounts import Accounts
from ..chat import Chat
from .callers import Callers
from .gate import Gate
from .metadata import metadata_routes
from .questions import question_routes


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
    app.include_router(question_routes(chat, callers))
    app.include_router(metadata_routes(chat.knowledge, callers))

    @app.get("/health", tags=["Health"], responses={503: {"description": "A part is down"}})
    def health() -> JSONResponse:
        """Needs no token, and so names no cause: `lexygen doctor` does."""
        probes: dict[str, Callable[[], object]] = {
            "graph": chat.knowledge.probe,
            "database": lambda: chat.storage.fact("format"),
        }
        down = []
        for name, probe in probes.items():
            try:
                probe()
            except LexygenError:
                down.append(name)
        return JSONResponse(
            {"status": "down" if down else "ok", "down": down}, 503 if down else 200
        )

    return app


async def _unavailable(request: Request, error: LexygenError) -> Response:
    return JSONResponse({"detail": str(error)}, 503)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI would echo the input, which need not be text that JSON can hold."""
    detail = [{key: each[key] for key in ("type", "loc", "msg")} for each in error.errors()]
    return Response(json.dumps({"detail": detail}), 422, media_type="application/json")
