"""What a small model does well: judging a reading, and rewording a question for the grammar."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from ...kg.support.resources import ROOT
from ..models.model import CutReplyError, LanguageModel, Message
from .templates import as_data

REWORDING_TOKENS = 40


def agreement(model: LanguageModel, asked: str, reading: str) -> float:
    """The log odds that the model takes the reading to ask what was asked."""
    return model.log_odds(_messages("judging", asked=asked, reading=reading), "Yes", "No")


def loading(model: LanguageModel) -> float | None:
    """As the model's own. The examples for judging take long to read, so that is done ahead."""
    return model.loading(_messages("judging", asked="", reading=""))


def reworded(model: LanguageModel, asked: str, words: Sequence[str]) -> str | None:
    """`words` are the same for every question, so that the model reads them only once."""
    messages = _messages("rewording", asked=asked, words=", ".join(words))
    try:
        return model.line(messages, REWORDING_TOKENS) or None
    except CutReplyError:
        return None


def _messages(task: str, **texts: str) -> list[Message]:
    prompt = _prompt(task)
    texts = {name: as_data(" ".join(text.split())) for name, text in texts.items()}
    messages = [Message(role="system", content=prompt["instructions"].format(**texts))]
    for example in prompt["examples"]:
        messages.append(Message(role="user", content=prompt["message"].format(**example)))
        messages.append(Message(role="assistant", content=example["reply"]))
    return [*messages, Message(role="user", content=prompt["message"].format(**texts))]


@cache
def _prompt(task: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "prompts" / f"{task}.toml").read_text(encoding="utf-8"))
