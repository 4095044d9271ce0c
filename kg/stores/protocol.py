"""One HTTP exchange with an endpoint: credentials, retries, and a deadline for the whole of it."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from SPARQLWrapper import POST, SPARQLWrapper
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from ..endpoint import Endpoint
from ..errors import EndpointError, QueryError, QueryTimeoutError
from .connections import InterruptibleHandler
from .graph import RESULT_BYTES_LIMIT, TOO_LARGE

USER_AGENT = "Lexygen/0.1 (a chat agent for knowledge graphs) SPARQLWrapper"
RESULTS_JSON = "application/sparql-results+json"

_TRIES = 4
_FIRST_PAUSE = 0.2
_BUSY = (429, 502, 503)
_TIMED_OUT = re.compile(
    r"timed? ?out|S1T00|estimated execution time|deadline is expired", re.IGNORECASE
)
# Blazegraph repeats the query after these words, and then gives a Java stack trace.
_ECHO = "SPARQL-QUERY: queryStr="
_JAVA_ERROR = re.compile(
    r"^(?:Caused by: )?((?:\w+\.)+[\w$]*(?:Exception|Error)\b.*)", re.MULTILINE
)
_JAVA_WRAPPERS = re.compile(r"^((\w+\.)+[\w$]+: )*(\w+\.)+(?=[\w$]*(Exception|Error)\b)")
_ERROR_BYTES = 2**20
# The endpoints that asked for Digest. They are not sent the password itself again.
_DIGEST_URLS: set[str] = set()


@dataclass(frozen=True)
class Reply:
    headers: Message
    body: bytes
    seconds: float


class _PassingError(EndpointError):
    """A failure that may be over in a moment."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class _UnauthorizedError(EndpointError):
    def __init__(self, message: str, challenges: list[str]) -> None:
        super().__init__(message)
        self.digest = next((c for c in challenges if c.lower().startswith("digest ")), None)


class _NoRedirects(HTTPRedirectHandler):
    """urllib would drop the query from a POST, and hand the credentials to the new host."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


_OPENER = build_opener(_NoRedirects, InterruptibleHandler)


def exchange(
    endpoint: Endpoint,
    sparql: str,
    parameters: Sequence[tuple[str, str]],
    accept: str,
    seconds: float,
) -> Reply:
    request = _request(endpoint, sparql, parameters, accept)
    deadline = time.monotonic() + seconds

    def is_last(state: RetryCallState) -> bool:
        return state.attempt_number == _TRIES or time.monotonic() + _pause(state) > deadline

    retrying = Retrying(
        retry=retry_if_exception_type(_PassingError),
        wait=_pause,
        stop=is_last,
        reraise=True,
    )
    try:
        return retrying(_attempt, request, deadline, seconds)
    except _UnauthorizedError as refusal:
        challenge = endpoint.user and (refusal.digest or _challenge(endpoint, deadline, seconds))
        if not challenge:
            raise
    _DIGEST_URLS.add(endpoint.url)
    request.add_header("Authorization", _digest(endpoint, request, challenge))
    return retrying(_attempt, request, deadline, seconds)


def _challenge(endpoint: Endpoint, deadline: float, seconds: float) -> str | None:
    """Virtuoso asks for Digest only if a request has no credentials at all."""
    try:
        anonymous = replace(endpoint, user=None)
        _attempt(_request(anonymous, "ASK {}", [], RESULTS_JSON), deadline, seconds)
    except _UnauthorizedError as refusal:
        return refusal.digest
    return None


def _digest(endpoint: Endpoint, request: Request, challenge: str) -> str:
    """urllib's own handler would try a wrong password five times, which can lock the account."""
    import httpx

    auth = httpx.DigestAuth(endpoint.user or "", endpoint.password or "")
    flow = auth.auth_flow(asked := httpx.Request("POST", request.full_url))
    next(flow)
    try:
        refusal = httpx.Response(401, headers={"WWW-Authenticate": challenge}, request=asked)
        return flow.send(refusal).headers["Authorization"]
    except (httpx.ProtocolError, LookupError, NotImplementedError, ValueError) as error:
        raise EndpointError(
            f"The endpoint {endpoint.url} asks for a kind of Digest that Lexygen lacks: {error}"
        ) from error


def _request(
    endpoint: Endpoint, sparql: str, parameters: Sequence[tuple[str, str]], accept: str
) -> Request:
    wrapper = SPARQLWrapper(endpoint.url, agent=USER_AGENT)
    # Form-encoded, because a direct POST hangs Virtuoso.
    wrapper.setMethod(POST)
    wrapper.setOnlyConneg(True)
    # Not setQuery, which would send as an update whatever looks like one to it.
    wrapper.queryString = sparql.encode(errors="replace").decode()
    for name, value in parameters:
        wrapper.addParameter(name, value)
    if endpoint.user and endpoint.url not in _DIGEST_URLS:
        wrapper.setCredentials(endpoint.user, endpoint.password)
    bearer = {"Authorization": f"Bearer {endpoint.token}"} if endpoint.token else {}
    for name, value in {"Accept": accept, **bearer, **endpoint.headers}.items():
        wrapper.addCustomHttpHeader(name, value)
    # We send it ourselves: the wrapper follows redirects, and hides the headers of an error.
    return wrapper._createRequest()


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, _PassingError) else 0
    return max(asked, _FIRST_PAUSE * 2.0 ** (state.attempt_number - 1))


def _attempt(request: Request, deadline: float, seconds: float) -> Reply:
    start = time.monotonic()
    try:
        try:
            with _OPENER.open(request, timeout=max(deadline - start, 0.01)) as response:
                return Reply(response.headers, _body(response, deadline), time.monotonic() - start)
        except HTTPError as error:
            with error:
                raise _failure(request.full_url, error) from None
    except TimeoutError:
        raise QueryTimeoutError.after(seconds) from None
    except (OSError, HTTPException, UnicodeError) as error:
        cause = getattr(error, "reason", error)
        raise _PassingError(
            f"The endpoint {request.full_url} could not be reached, or broke off: {cause}."
            " Check the URL, and that the server is running."
        ) from error


def _body(response: HTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while chunk := response.read1(2**16):
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > RESULT_BYTES_LIMIT:
            raise QueryError(TOO_LARGE)
    if response.length:
        raise ConnectionError(f"{response.length} bytes of the reply are missing")
    return bytes(body)


def _failure(url: str, error: HTTPError) -> QueryError:
    status = f"The endpoint {url} answered {error.code} {error.reason}"
    said = _explanation(error.read(_ERROR_BYTES).decode(errors="replace"))
    if error.code in (408, 504) or (error.code in (429, 500, 503) and _TIMED_OUT.search(said)):
        return QueryTimeoutError(f"The endpoint stopped the query at its time limit: {said}")
    if error.code in _BUSY:
        wait = _retry_after(error.headers.get("Retry-After", ""))
        return _PassingError(
            f"{status}. Try again {f'in {wait:.0f} s' if wait else 'later'}.", wait
        )
    if error.code in (401, 403):
        message = f"{status}. Check the user and password, or the token."
        return _UnauthorizedError(message, error.headers.get_all("WWW-Authenticate", []))
    if 300 <= error.code < 400:
        moved = error.headers.get("Location", "").partition("?")[0]
        return EndpointError(f"{status}. If you trust {moved}, give that URL.")
    if error.code in (404, 405, 410):
        return EndpointError(f"{status}. Check the URL: it often ends in /sparql or /query.")
    return QueryError(f"{status}: {said}")


def appended_failure(reply: Reply) -> QueryError | None:
    """The error with which Blazegraph ends a reply that it has begun to send as a success."""
    _, echo, rest = reply.body.rpartition(_ECHO.encode())
    if not echo:
        return None
    said = _explanation((echo + rest).decode(errors="replace"))
    if _TIMED_OUT.search(said):
        return QueryTimeoutError(f"The endpoint stopped the query at its time limit: {said}")
    return QueryError(f"The endpoint broke off its reply: {said}")


def _explanation(body: str) -> str:
    """The gist of an error's body, without the query that stores repeat in it."""
    try:
        body = str(json.loads(body)["exception"])  # QLever
    except (ValueError, LookupError, TypeError):
        body = body.partition("SPARQL query:")[0]  # Virtuoso
    if _ECHO in body:
        causes = _JAVA_ERROR.findall(body)
        body = _JAVA_WRAPPERS.sub("", causes[-1]) if causes else "It gave no cause."
    return " ".join(body.split())[:300]


def _retry_after(header: str) -> float:
    if header.strip().isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else 0
