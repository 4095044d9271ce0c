"""What every request passes, whether it is for the API or for the chat."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..config import limits

_TOO_LARGE = f"The request is larger than the limit of {limits.REQUEST_BYTES:,} bytes."


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


class Gate:
    """Without sign-in, whoever reaches the port is the steward. A web page must not get there:
    neither from its own origin, nor through a name of its own that resolves to 127.0.0.1.
    """

    def __init__(self, app: ASGIApp, *, loopback_only: bool) -> None:
        self._app = app
        self._loopback_only = loopback_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal is None:
            await self._app(scope, _bounded(receive), send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await JSONResponse({"detail": refusal[1]}, refusal[0])(scope, receive, send)

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        if self._loopback_only and not is_loopback(_hostname(host)):
            return 403, (
                "This server answers only as localhost or 127.0.0.1. "
                "To serve another name, start it with --sign-in."
            )
        origin = headers.get("origin")
        # A browser sends no Origin for an image or a script, but does say where it was asked for.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-dest") != "document"
        )
        if embedded or (origin is not None and origin.lower().partition("://")[2] != host):
            return 403, "Requests from another site's pages are refused."
        length = headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 20 or int(length) > limits.REQUEST_BYTES):
            return 413, _TOO_LARGE
        return None


def _hostname(host: str) -> str:
    with suppress(ValueError):
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    return ""


def _bounded(receive: Receive) -> Receive:
    """For a body that comes in chunks, with no length given."""
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limits.REQUEST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return receive_within_limit
