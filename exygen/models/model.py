"""What the model route needs of a language model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from ...kg.errors import LexygenError

# The paper's sampling.
TEMPERATURE = 0.1
TOP_P = 0.9
SEED = 42

SMALL_BELOW_BILLIONS = 7
_SIZE = re.compile(r"(?<![a-z\d.])(?:(\d+)x|e)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])")
# Some chat templates put the opening mark into the prompt, and a cut reply lacks the closing one.
_REASONING = re.compile(
    r"\A.*(?:</think(?:ing)?>|\[/THINK\])|(?:<think(?:ing)?>|\[THINK\]).*\Z", re.DOTALL
)

Size = Literal["small", "large"]
# A function that a model may call, as the OpenAI API describes one.
Tool = Mapping[str, Any]


class ModelError(LexygenError):
    """The model could not be had, or gave no reply."""


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""


class ToolsRefusedError(ModelError):
    """The model or its server takes no tool calls."""


class CutReplyError(ModelError):
    """The reply ran into its limit of tokens."""

    def __init__(self, reply: str) -> None:
        super().__init__("The model's reply was cut off before its end.")
        self.reply = reply


class Message(TypedDict):
    """In the form of the OpenAI API."""

    role: str
    content: str
    tool_calls: NotRequired[list[dict[str, Any]]]
    tool_call_id: NotRequired[str]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Mapping[str, Any]
    id: str = ""


@dataclass(frozen=True)
class Reply:
    text: str
    calls: Sequence[Call] = field(default_factory=tuple)
    # A reply that ran into its limit may parse, and yet lack a condition.
    cut: bool = False


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def context_size(self) -> int:
        """In tokens, for prompt and reply together."""

    @property
    def small(self) -> bool:
        """A small model gets a short prompt, and its queries get stricter checks."""

    def count_tokens(self, text: str) -> int: ...

    def complete(self, messages: Sequence[Message], forms: Sequence[str] = ()) -> str:
        """The whole reply. Where the model allows it, that is held to a query of one of `forms`."""

    def converse(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        """The reply, or the tools that the model calls first. May raise ToolsRefusedError."""

    def line(self, messages: Sequence[Message], tokens: int) -> str:
        """The first line of the reply, for which about so many tokens are enough."""

    def log_odds(self, messages: Sequence[Message], one: str, other: str) -> float:
        """That the reply is the one word and not the other."""

    def loading(self, opening: Sequence[Message] = ()) -> float | None:
        """None if it can be asked now. Otherwise it loads in the background, and this is how far
        its download has come, from 0 to 1. It also reads the `opening` that prompts will share."""

    def check(self) -> str:
        """A line on the model's state, without loading it; ModelError if it cannot be used."""


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text)


def billions_in(name: str) -> float | None:
    """The parameters that a name such as Qwen2.5-Coder-3B, llama3.2:1b or Mixtral-8x7B states."""
    # In "7B-Instruct-1M" the second figure is a context size.
    size = _SIZE.search(name.lower().rpartition("/")[2])
    if size is None:
        return None
    return int(size[1] or 1) * float(size[2]) / (1000 if size[3] == "m" else 1)


def named_small(name: str) -> bool:
    billions = billions_in(name)
    return billions is not None and billions < SMALL_BELOW_BILLIONS
