"""A transformers model in this process, loaded at first need."""

import json
import re
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from ...kg.errors import LexygenError
from ...kg.support.stopping import raise_if_stopped
from .download import Download
from .model import (
    SMALL_BELOW_BILLIONS,
    CutReplyError,
    Message,
    ModelError,
    PromptTooLongError,
    Reply,
    Size,
    Tool,
    ToolsRefusedError,
    named_small,
)
from .syntax import QuerySyntax

if TYPE_CHECKING:
    from .decoding import Decoder

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
# After a failed download, turns fail at once for this long.
RETRY_SECONDS = 300
# Each kind of prompt has a decoder of its own, which keeps what it has read of the last one.
_DECODERS = 3


class EmbeddedModel:
    def __init__(self, name: str | None = None, size: Size | None = None) -> None:
        self.name, self._size = name or DEFAULT_MODEL, size
        self._lock = threading.RLock()
        self._download = Download(self.name)
        self._decoders: LRUCache[str, Decoder] = LRUCache(_DECODERS)
        self._loader: threading.Thread | None = None
        self._failure: tuple[float, ModelError] | None = None

    @cached_property
    def context_size(self) -> int:
        with self._loading():
            config = json.loads((self._folder / "config.json").read_text(encoding="utf-8"))
        return int(config.get("max_position_embeddings", 4096))

    @cached_property
    def small(self) -> bool:
        """By its name if that tells, so that declining a question downloads nothing."""
        if self._size or named_small(self.name):
            return self._size != "large"
        weights = sum(file.stat().st_size for file in self._folder.glob("*.safetensors"))
        return weights / 2 < SMALL_BELOW_BILLIONS * 1e9

    def count_tokens(self, text: str) -> int:
        return len(self._encoded(text))

    def complete(self, messages: Sequence[Message], forms: Sequence[str] = ()) -> str:
        start = forms[0] if len(forms) == 1 else ""
        limit = 200 if self.small else 1000
        with self._turn():
            prompt = self._encoded(self._chat_text(messages) + start)
            if len(prompt) + limit > self.context_size:
                raise PromptTooLongError(f"The prompt is too long for {self.name}.")
            syntax = QuerySyntax(forms, (it["content"] for it in messages)) if forms else None
            allows = partial(self._allows, syntax, start)
            tokens = list(islice(self._decoder(messages).reply(prompt, self._ends, allows), limit))
            reply = start + str(self._tokenizer.decode(tokens))
        if len(tokens) == limit:
            raise CutReplyError(reply)
        return reply

    def converse(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        if tools:
            raise ToolsRefusedError("The embedded model writes its calls as text.")
        try:
            return Reply(self.complete(messages))
        except CutReplyError as error:
            return Reply(error.reply, cut=True)

    def line(self, messages: Sequence[Message], tokens: int) -> str:
        written: list[int] = []
        with self._turn():
            for token in self._decoder(messages).reply(self._prompt(messages), self._ends, bool):
                written.append(token)
                text = str(self._tokenizer.decode(written)).lstrip()
                # Each further token costs a pass through the model.
                if "\n" in text or text.endswith("?"):
                    return text.partition("\n")[0].strip()
                if len(written) == tokens:
                    raise CutReplyError(text)
            return str(self._tokenizer.decode(written)).strip()

    def log_odds(self, messages: Sequence[Message], one: str, other: str) -> float:
        with self._turn():
            first, second = self._encoded(one)[0], self._encoded(other)[0]
            return self._decoder(messages).log_odds(self._prompt(messages), first, second)

    def loading(self, opening: Sequence[Message] = ()) -> float | None:
        if not (self._loader and self._loader.is_alive()):
            if "_weights" in vars(self):
                return None
            with self._loading():
                self._loader = threading.Thread(target=self._load, args=(opening,), daemon=True)
                self._loader.start()
        return self._download.progress

    def check(self) -> str:
        if self._download.finished():
            return f"{self.name}, downloaded"
        with self._loading():
            size = self._download.size() / 1e9
        return f"{self.name}, to be downloaded at first need ({size:.1f} GB)"

    def _load(self, opening: Sequence[Message]) -> None:
        """A failure is kept, and raised by the next call."""
        with suppress(ModelError), self._turn():
            _ = self._tokenizer, self._weights
            if opening:
                self._decoder(opening).log_odds(self._prompt(opening), 0, 0)

    def _prompt(self, messages: Sequence[Message]) -> list[int]:
        prompt = self._encoded(self._chat_text(messages))
        if len(prompt) >= self.context_size:
            raise PromptTooLongError(f"The prompt is too long for {self.name}.")
        return prompt

    def _decoder(self, messages: Sequence[Message]) -> "Decoder":
        weights, kind = self._weights, messages[0]["content"][:40]
        from .decoding import Decoder

        return self._decoders.setdefault(kind, Decoder(weights))

    def _allows(self, syntax: QuerySyntax | None, start: str, tokens: list[int]) -> bool:
        ended = tokens[-1] in self._ends
        written = tokens[:-1] if ended else tokens
        return not syntax or syntax.allows(start + self._tokenizer.decode(written), ended=ended)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.1):
            raise_if_stopped()
        try:
            yield
        finally:
            self._lock.release()

    def _chat_text(self, messages: Sequence[Message]) -> str:
        # No text from a graph or a user may end its own message.
        marks = re.compile("|".join(map(re.escape, self._tokenizer.get_added_vocab())) or "(?!)")
        plain = [{**message, "content": marks.sub(" ", message["content"])} for message in messages]
        with self._loading():
            return str(
                self._tokenizer.apply_chat_template(
                    plain, tokenize=False, add_generation_prompt=True, enable_thinking=False
                )
            )

    def _encoded(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    @cached_property
    def _tokenizer(self) -> Any:
        with self._loading():
            folder = self._folder
            from transformers import AutoTokenizer

            return AutoTokenizer.from_pretrained(folder, clean_up_tokenization_spaces=False)

    @cached_property
    def _ends(self) -> set[int]:
        return {self._tokenizer.eos_token_id, *self._tokenizer.all_special_ids}

    @cached_property
    def _weights(self) -> Any:
        with self._loading():
            from transformers.utils import logging

            from .weights import load_weights

            if not sys.stderr.isatty():
                logging.disable_progress_bar()  # type: ignore[no-untyped-call]
            return load_weights(str(self._folder))

    @cached_property
    def _folder(self) -> Path:
        with self._turn(), self._loading():
            return self._download.folder()

    @contextmanager
    def _loading(self) -> Iterator[None]:
        if self._failure and time.monotonic() < self._failure[0]:
            raise self._failure[1]
        try:
            yield
        except LexygenError:
            raise
        except Exception as error:  # the hub and transformers have no common root for errors
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            failure = ModelError(
                f"The language model {self.name} could not be loaded: {cause}. Check its name and "
                "the connection to Hugging Face, or pass --llm with a server's URL or with none."
            )
            self._failure = (time.monotonic() + RETRY_SECONDS, failure)
            raise failure from error
