"""A model behind the OpenAI API: vLLM, Ollama or a hosted service."""

import re
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import httpx

from .model import (
    SEED,
    TEMPERATURE,
    TOP_P,
    CutReplyError,
    Message,
    ModelError,
    PromptTooLongError,
    named_small,
)

KEY_VARIABLE = "LEXYGEN_API_KEY"
# Assumed where the server does not tell.
DEFAULT_CONTEXT_SIZE = 8192
# Reasoning counts against the limit of a reply.
MAX_REPLY_TOKENS = 4096
MAX_WAIT_SECONDS = 20.0
TRIES = 4

_BUSY = (429, 502, 503)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too long|too many tokens|maximum.{0,40}(length|tokens)"
    r"|max.model.len",
    re.IGNORECASE,
)


class ServerModel:
    def __init__(
        self, url: str, name: str | None = None, key: str | None = None, timeout: float = 120
    ) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise ModelError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        try:
            base = httpx.URL(url.rstrip("/").removesuffix("/chat/completions"))
        except httpx.InvalidURL as error:
            raise ModelError(f"The model's URL is not valid: {error}") from error
        self._base, self._name, self._key, self._timeout = base, name, key, timeout
        self._shown = f"The model server at {base.copy_with(userinfo=b'', query=None)}"
        self._refused: set[str] = set()

    @cached_property
    def name(self) -> str:
        if self._name:
            return self._name
        names = list(self._listed())
        if len(names) != 1:
            offer = ", ".join(names[:10]) or "no model by name"
            raise ModelError(f"{self._shown} offers {offer}. Choose one with --model.")
        return names[0]

    @cached_property
    def context_size(self) -> int:
        try:
            entry = self._listed().get(self.name, {})
        except ModelError:
            entry = {}  # some servers that complete chats list no models
        return int(
            entry.get("max_model_len") or entry.get("context_length") or DEFAULT_CONTEXT_SIZE
        )

    @property
    def small(self) -> bool:
        return named_small(self.name)

    def count_tokens(self, text: str) -> int:
        """An estimate on the safe side: IRIs and SPARQL take more tokens than prose."""
        return len(text.encode()) // 3 + 1

    def complete(self, messages: Sequence[Message], forms: Sequence[str] = ()) -> str:
        reply = self._chat(messages)
        try:
            choice = reply["choices"][0]
            # A reasoning model that never reached its answer sends null.
            text = choice["message"].get("content") or ""
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            raise ModelError(f"{self._shown} sent no completion: {str(reply)[:200]}") from error
        if choice.get("finish_reason") == "length":
            raise CutReplyError(str(text))
        return str(text)

    def check(self) -> str:
        listed = self._listed()
        if listed and not {self.name, f"{self.name}:latest"} & listed.keys():
            offer = ", ".join(list(listed)[:10])
            raise ModelError(f"{self._shown} has no {self.name}. Pass --model with one of {offer}.")
        return f"{self.name}, with a context of {self.context_size:,} tokens"

    def _chat(self, messages: Sequence[Message]) -> Any:
        limit = 400 if self.small else min(MAX_REPLY_TOKENS, self.context_size // 4)
        options = {"temperature": TEMPERATURE, "top_p": TOP_P, "seed": SEED, "max_tokens": limit}
        while True:
            sent = {name: value for name, value in options.items() if name not in self._refused}
            body = {"model": self.name, "messages": list(messages), **sent}
            response = self._request("POST", "chat/completions", body)
            rejected = response.status_code in (400, 413, 422)
            if rejected and (response.status_code == 413 or _TOO_LONG.search(response.text)):
                raise PromptTooLongError(f"{self._shown} finds the prompt too long.")
            # Hosted reasoning models refuse sampling options, and name the one they refuse.
            refused = {name for name in sent if rejected and name in response.text}
            if not refused:
                return self._json(response)
            self._refused |= refused

    def _listed(self) -> dict[str, dict[str, Any]]:
        listing = self._json(self._request("GET", "models"))
        try:
            return {str(entry["id"]): entry for entry in listing["data"] or ()}
        except (KeyError, TypeError) as error:
            raise ModelError(f"{self._shown} lists no models. Does its URL end in /v1?") from error

    def _request(self, method: str, path: str, body: object = None) -> httpx.Response:
        url = self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{path}")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        for attempt in range(1, TRIES + 1):
            try:
                response = httpx.request(
                    method, url, json=body, headers=headers, timeout=self._timeout
                )
            except httpx.TimeoutException as error:
                raise ModelError(f"{self._shown} gave no reply in {self._timeout:g} s.") from error
            except httpx.HTTPError as error:
                raise ModelError(
                    f"{self._shown} cannot be reached ({error}). Start it, or pass --llm none."
                ) from error
            asked = response.headers.get("Retry-After", "")
            wait = float(asked) if asked.isdecimal() else 2.0 ** (attempt - 1)
            if response.status_code not in _BUSY or attempt == TRIES or wait > MAX_WAIT_SECONDS:
                break
            time.sleep(wait)
        return response

    def _json(self, response: httpx.Response) -> Any:
        status = response.status_code
        if status in (401, 403):
            raise ModelError(f"{self._shown} refused access. Put a valid key in {KEY_VARIABLE}.")
        if status == 429:
            raise ModelError(f"{self._shown} is over its rate limit or quota. Try again later.")
        if not response.is_success:
            text = response.text.replace(self._key, "***") if self._key else response.text
            hint = " Check --model, and that the URL ends in /v1." if status == 404 else ""
            raise ModelError(
                f"{self._shown} answered {status}: {' '.join(text.split())[:300]}{hint}"
            )
        try:
            return response.json()
        except ValueError as error:
            raise ModelError(f"{self._shown} sent no JSON. Does its URL end in /v1?") from error
