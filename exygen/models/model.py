"""What the model route needs of a language model."""

import re
from collections.abc import Sequence
from typing import Protocol, TypedDict

from ...kg.errors import LexygenError

# The paper's sampling.
TEMPERATURE = 0.1
TOP_P = 0.9
SEED = 42

SMALL_BELOW_BILLIONS = 7
_SIZE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])")


class ModelError(LexygenError):
    """The model could not be had, or gave no reply."""


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""


class CutReplyError(ModelError):
    """The reply ran into its limit of tokens."""

    def __init__(self, reply: str) -> None:
        super().__init__("The model's reply was cut off before its end.")
        self.reply = reply


class Message(TypedDict):
    role: str
    content: str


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

    def check(self) -> str:
        """A line on the model's state, without loading it; ModelError if it cannot be used."""


def named_small(name: str) -> bool:
    """By the number of parameters in a name such as Qwen2.5-Coder-3B or llama3.2:1b."""
    # In "7B-Instruct-1M" the second figure is a context size.
    size = _SIZE.search(name.lower().rpartition("/")[2])
    return size is not None and (size[2] == "m" or float(size[1]) < SMALL_BELOW_BILLIONS)
