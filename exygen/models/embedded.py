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

from ...kg.errors import LexygenError
from ...kg.support.stopping import raise_if_stopped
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

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# After a failed download, turns fail at once for this long.
RETRY_SECONDS = 300

_FILES = ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"]


class EmbeddedModel:
    def __init__(self, name: str | None = None, size: Size | None = None) -> None:
        self.name, self._size = name or DEFAULT_MODEL, size
        self._lock = threading.RLock()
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
            tokens = list(islice(self._decoder.reply(prompt, self._ends, allows), limit))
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

    def check(self) -> str:
        if self._downloaded():
            return f"{self.name}, downloaded"
        with self._loading():
            return f"{self.name}, to be downloaded at first need ({self._download_size()})"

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

            return AutoTokenizer.from_pretrained(folder)

    @cached_property
    def _ends(self) -> set[int]:
        return {self._tokenizer.eos_token_id, *self._tokenizer.all_special_ids}

    @cached_property
    def _decoder(self) -> "Decoder":
        with self._loading():
            from transformers.utils import logging

            from .decoding import Decoder
            from .weights import load_weights

            if not sys.stderr.isatty():
                logging.disable_progress_bar()  # type: ignore[no-untyped-call]
            return Decoder(load_weights(str(self._folder)))

    @cached_property
    def _folder(self) -> Path:
        with self._turn(), self._loading():
            from huggingface_hub import snapshot_download

            if folder := self._downloaded():
                return folder
            size = self._download_size()
            print(f"Downloading the language model {self.name} ({size}), once.", file=sys.stderr)
            return Path(snapshot_download(self.name, allow_patterns=_FILES, ignore_patterns="*/*"))

    def _downloaded(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        folder = Path(self.name)
        with suppress(ValueError):
            if not folder.is_dir():
                config = try_to_load_from_cache(self.name, "config.json")
                folder = Path(config).parent if isinstance(config, str) else folder
        index = folder / "model.safetensors.index.json"
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ()
        needed = {"config.json", "tokenizer_config.json", *(shards or ["model.safetensors"])}
        return folder if all((folder / name).exists() for name in needed) else None

    def _download_size(self) -> str:
        from huggingface_hub import snapshot_download

        files = snapshot_download(
            self.name, allow_patterns=_FILES, ignore_patterns="*/*", dry_run=True
        )
        return f"{sum(file.file_size or 0 for file in files) / 1e9:.1f} GB"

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
