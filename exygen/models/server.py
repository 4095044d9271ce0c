"""A model behind the OpenAI API: vLLM, Ollama, llama.cpp or a hosted service."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import httpx2
import openai
from langchain_core.messages import AIMessage
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import SecretStr

from ...kg.support.stopping import raise_if_stopped
from .chat import DEFAULT_CONTEXT_SIZE, TOO_LONG, RemoteModel, estimate_tokens, invoke, reply_of
from .connection import Connection
from .discovery import Facts, Listing, discover, entry_for, listed_models, loaded_context_size
from .model import (
    SEED,
    SMALL_BELOW_BILLIONS,
    TEMPERATURE,
    TOP_P,
    Message,
    ModelError,
    PromptTooLongError,
    Reply,
    Size,
    Tool,
    ToolsRefusedError,
)

TIMEOUT = 300.0
# Reasoning counts against the limit of a reply, so it is wide, and widens after each cut.
REPLY_TOKENS = 8192
MAX_REPLY_TOKENS = 65_536
MAX_WAIT_SECONDS = 20.0
TRIES = 4

_BUSY = (429, 502, 503, 529)
_REJECTED = (400, 413, 422)
_LEAST_REPLY_TOKENS = 256
_USUAL_CONTEXT_SIZES = tuple(2**power for power in range(10, 17))


class ServerModel(RemoteModel):
    def __init__(
        self,
        url: str,
        name: str | None = None,
        key: str | None = None,
        size: Size | None = None,
        context_size: int | None = None,
        timeout: float = TIMEOUT,
    ) -> None:
        self._connection = Connection(url, key, timeout)
        self._name, self._size = name or self._connection.deployment, size
        self._context_size = context_size
        self._listing: Listing | None = None
        self._known_facts: Facts | None = None
        self._reply_tokens = REPLY_TOKENS
        self._refused: frozenset[str] = frozenset()

    @cached_property
    def name(self) -> str:
        if self._name:
            return self._name
        names = list(self._listed())
        if len(names) != 1:
            offer = ", ".join(names[:10]) or "no model by name"
            raise ModelError(f"{self._connection.shown} offers {offer}. Choose one with --model.")
        return names[0]

    @property
    def context_size(self) -> int:
        return self._context_size or self._facts.context_size or DEFAULT_CONTEXT_SIZE

    @property
    def small(self) -> bool:
        if self._size:
            return self._size == "small"
        return (self._facts.billions or SMALL_BELOW_BILLIONS) < SMALL_BELOW_BILLIONS

    def converse(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        prompt_tokens = estimate_tokens(json.dumps([messages, tools], ensure_ascii=False))
        answer = self._negotiated(messages, tools, prompt_tokens)
        self._check_read_whole(answer, prompt_tokens)
        reply = reply_of(answer)
        if reply.cut:
            self._reply_tokens = min(4 * self._reply_tokens, MAX_REPLY_TOKENS)
        return reply

    def check(self) -> str:
        """A list of models proves little: some servers have none, and some omit aliases."""
        listing: Listing = {}
        with suppress(ModelError):
            listing = self._listed()
        if entry_for(self.name, listing) is None:
            try:
                self._negotiated([Message(role="user", content="Reply OK.")], (), 0)
            except ModelError as error:
                offer = f" It offers {', '.join(list(listing)[:10])}." if listing else ""
                raise ModelError(f"{error}{offer}") from error
        size = "small" if self.small else "large"
        stated = self._context_size or self._facts.context_size
        context = f"a context of {stated:,} tokens" if stated else "a context size not stated"
        return f"{self.name}, taken as {size}, with {context}"

    @property
    def _facts(self) -> Facts:
        """Asked again for as long as the server lists nothing, since it may only be down."""
        if self._known_facts:
            return self._known_facts
        try:
            self._known_facts = discover(self._connection, self.name, self._listed())
        except ModelError:
            return discover(self._connection, self.name, {})
        return self._known_facts

    def _listed(self) -> Listing:
        if self._listing is None:
            self._listing = listed_models(self._connection)
        return self._listing

    @cached_property
    def _model(self) -> BaseChatOpenAI:
        """The base class, since ChatOpenAI renames max_tokens to what other servers ignore."""
        connection = self._connection
        return BaseChatOpenAI(
            model=self.name,
            base_url=str(connection.base),
            default_query=connection.parameters,
            # The connection supplies the key. Without one here, OPENAI_API_KEY would be sent.
            api_key=SecretStr("none"),
            openai_proxy=None,
            http_client=connection.client,
            # Never used, but the default one would fail on a proxy that it cannot read.
            http_async_client=httpx2.AsyncClient(trust_env=False),
            timeout=connection.timeout,
            max_retries=0,
            use_responses_api=False,
        )

    def _negotiated(
        self, messages: Sequence[Message], tools: Sequence[Tool], prompt_tokens: int
    ) -> AIMessage:
        """Leaves out each option that the server names in a refusal, as reasoning models do."""
        room = max(self.context_size - prompt_tokens, _LEAST_REPLY_TOKENS)
        stated = self._context_size or self._facts.context_size
        limit = min(self._reply_tokens, room) if stated else self._reply_tokens
        options = {"temperature": TEMPERATURE, "top_p": TOP_P, "seed": SEED, "max_tokens": limit}
        refused = self._refused
        while True:
            sent = {name: value for name, value in options.items() if name not in refused}
            try:
                answer = self._patiently(messages, tools, sent)
            except openai.APIStatusError as error:
                status, text = error.status_code, error.response.text
                named = {name for name in sent if status in _REJECTED and name in text}
                if status in _REJECTED and "max_tokens" in sent and TOO_LONG.search(text):
                    named.add("max_tokens")
                if not named:
                    raise self._error_for(error.response, bool(tools)) from error
                refused |= named
            else:
                self._refused = refused
                self._known_facts = self._known_facts or self._facts
                return answer

    def _error_for(self, response: httpx2.Response, with_tools: bool) -> ModelError:
        status, text = response.status_code, response.text
        if status == 413 or (status in _REJECTED and TOO_LONG.search(text)):
            return PromptTooLongError(f"{self._connection.shown} finds the prompt too long.")
        # llama.cpp without --jinja answers 500, and OpenRouter 404.
        if with_tools and (status in _REJECTED or (status in (404, 500) and "tool" in text)):
            return ToolsRefusedError(self._connection.quoted(text))
        return self._connection.refusal(response)

    def _patiently(
        self, messages: Sequence[Message], tools: Sequence[Tool], options: dict[str, Any]
    ) -> AIMessage:
        """The client's own retries would also repeat a request that timed out."""
        connection, attempt = self._connection, 0
        while True:
            attempt += 1
            try:
                return invoke(self._model, messages, tools, **options)
            except openai.APIStatusError as error:
                asked = error.response.headers.get("Retry-After", "")
                wait = float(asked) if asked.isdecimal() else 2.0 ** (attempt - 1)
                if error.status_code not in _BUSY or attempt == TRIES or wait > MAX_WAIT_SECONDS:
                    raise
                time.sleep(wait)
                raise_if_stopped()
            except openai.APITimeoutError as error:
                seconds = connection.timeout
                raise ModelError(f"{connection.shown} gave no reply in {seconds:g} s.") from error
            except openai.APIConnectionError as error:
                raise connection.unreachable(_root_cause(error)) from error
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                cause = connection.quoted(str(error))
                raise ModelError(f"{connection.shown} sent no completion: {cause}") from error

    def _check_read_whole(self, answer: AIMessage, prompt_tokens: int) -> None:
        """Ollama cuts a long prompt, to its context or to half of it, and answers as if it had not.

        It then counts the tokens that were left.
        """
        facts = self._facts
        if facts.is_ollama:
            facts.context_size = (
                loaded_context_size(self._connection, self.name) or facts.context_size
            )
        read = answer.usage_metadata["input_tokens"] if answer.usage_metadata else 0
        stated = facts.context_size
        cut_at = (size for size in _USUAL_CONTEXT_SIZES if abs(size - read) <= 4)
        if facts.is_ollama and stated:
            was_cut = prompt_tokens > stated
        elif size := next(cut_at, None):
            was_cut = prompt_tokens > 1.4 * size
            facts.context_size = size if was_cut else stated
        else:
            was_cut = False
        if was_cut:
            raise PromptTooLongError(
                f"{self._connection.shown} cut the prompt to fit its context. Start Ollama with a "
                "larger one, such as OLLAMA_CONTEXT_LENGTH=32768."
            )


def _root_cause(error: BaseException) -> BaseException:
    while error.__cause__:
        error = error.__cause__
    return error
