"""Any LangChain chat model, as the model route needs it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_messages

from ...kg.errors import LexygenError
from .model import (
    Call,
    CutReplyError,
    Message,
    ModelError,
    PromptTooLongError,
    Reply,
    Size,
    Tool,
    ToolsRefusedError,
    named_small,
    without_reasoning,
)

# Hosted models state no context size, and have at least this. A smaller one refuses the prompt.
DEFAULT_CONTEXT_SIZE = 32_768

TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too long|too many tokens|maximum.{0,40}(length|tokens)"
    r"|max.model.len",
    re.IGNORECASE,
)
_SAID_LOG_ODDS = 2.0
# How OpenAI, Ollama, Anthropic and Google say that a reply reached its limit.
_CUT = ("length", "max_tokens", "MAX_TOKENS", "max_output_tokens")


class RemoteModel(ABC):
    """What follows from `converse`, for a model that is reached through messages alone."""

    @abstractmethod
    def converse(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply: ...

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def complete(self, messages: Sequence[Message], forms: Sequence[str] = ()) -> str:
        reply = self.converse(messages, ())
        if reply.cut:
            raise CutReplyError(reply.text)
        return reply.text

    def line(self, messages: Sequence[Message], tokens: int) -> str:
        return self.complete(messages).strip().partition("\n")[0]

    def log_odds(self, messages: Sequence[Message], one: str, other: str) -> float:
        """Few servers give probabilities, so the word that is said counts as fairly sure."""
        said = self.converse(messages, ()).text.strip(" \n*").lower()
        return _SAID_LOG_ODDS if said.startswith(one.lower()) else -_SAID_LOG_ODDS

    def loading(self, opening: Sequence[Message] = ()) -> float | None:
        return None


class ChatModel(RemoteModel):
    """The model keeps the sampling and the limits that its maker gave it."""

    def __init__(
        self, model: BaseChatModel, size: Size | None = None, context_size: int | None = None
    ) -> None:
        self._model, self._size, self._context_size = model, size, context_size

    @property
    def name(self) -> str:
        names = (getattr(self._model, key, None) for key in ("model_name", "model", "model_id"))
        return next((it for it in names if isinstance(it, str)), type(self._model).__name__)

    @property
    def context_size(self) -> int:
        stated = (self._model.profile or {}).get("max_input_tokens")
        of_ollama = getattr(self._model, "num_ctx", None)
        return int(self._context_size or of_ollama or stated or DEFAULT_CONTEXT_SIZE)

    @property
    def small(self) -> bool:
        return self._size == "small" if self._size else named_small(self.name)

    def converse(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        try:
            return reply_of(invoke(self._model, messages, tools))
        except LexygenError:
            raise
        except Exception as error:  # each provider's package has errors of its own
            cause = " ".join(str(error).split())[:300] or type(error).__name__
            if isinstance(error, ContextOverflowError) or TOO_LONG.search(cause):
                raise PromptTooLongError(f"{self.name} finds the prompt too long.") from error
            if tools and (isinstance(error, NotImplementedError) or "tool" in cause.lower()):
                raise ToolsRefusedError(cause) from error
            raise ModelError(f"{self.name} gave no reply: {cause}") from error

    def check(self) -> str:
        return f"{self.name}, with a context of {self.context_size:,} tokens"


def estimate_tokens(text: str) -> int:
    """On the safe side: IRIs and SPARQL take more tokens than prose."""
    return len(text.encode()) // 3 + 1


def invoke(
    model: BaseChatModel, messages: Sequence[Message], tools: Sequence[Tool], **options: Any
) -> AIMessage:
    asked = model.bind_tools([dict(tool) for tool in tools]) if tools else model
    answer = asked.invoke(convert_to_messages([dict(it) for it in messages]), **options)
    # A server that leaves out the role of its message gets a plain one.
    return answer if isinstance(answer, AIMessage) else AIMessage(answer.content)


def reply_of(message: AIMessage) -> Reply:
    """Of content that comes as a list, the text without the blocks of reasoning."""
    calls = [Call(it["name"], it["args"], it["id"] or "") for it in message.tool_calls]
    calls += [Call(it["name"] or "", {}, it["id"] or "") for it in message.invalid_tool_calls]
    facts = message.response_metadata
    reasons = [facts.get(key) for key in ("finish_reason", "stop_reason", "done_reason")]
    return Reply(without_reasoning(message.text), calls, any(it in _CUT for it in reasons))
