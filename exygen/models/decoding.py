"""Writing a reply with a transformers model, as fast as a CPU allows.

A pass over ten tokens costs little more than a pass over one, and a query mostly repeats its
prompt. So each pass checks a guess that is looked up in the prompt. transformers can do that too,
but then reads the whole prompt again, though it shares its beginning with the last one.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import torch
from transformers import DynamicCache, TemperatureLogitsWarper, TopPLogitsWarper

from ...kg.support.stopping import raise_if_stopped
from .model import SEED, TEMPERATURE, TOP_P

GUESS_TOKENS = 10
LOOKUP_TOKENS = 8
# A long prompt is read in pieces, so that a turn can be stopped.
READ_TOKENS = 256
# How far down the model's choices to look for a token that is allowed.
MAX_REFUSALS = 200


class Decoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._cache = DynamicCache()
        self._cached: list[int] = []

    def reply(
        self, prompt: Sequence[int], ends: Collection[int], allows: Callable[[list[int]], bool]
    ) -> Iterator[int]:
        """The tokens before the first of `ends`. `allows` judges the reply with each new token."""
        random = torch.Generator(self._model.device).manual_seed(SEED)
        tokens = list(prompt)
        while True:
            guess = looked_up(tokens)
            scores = self._scores([*tokens, *guess], len(guess) + 1)
            for row, guessed in zip(scores, [*guess, None], strict=True):
                written = tokens[len(prompt) :]
                token = next((t for t in _choices(row, random) if allows([*written, t])), None)
                if token is None or token in ends:
                    return
                tokens.append(token)
                yield token
                if token != guessed:
                    break

    def log_odds(self, prompt: Sequence[int], one: int, other: int) -> float:
        scores = self._scores(list(prompt), 1)[0]
        return float(scores[one] - scores[other])

    def _scores(self, tokens: list[int], count: int) -> torch.Tensor:
        """For what follows each of the last `count` tokens."""
        pairs = zip(self._cached, tokens[:-count], strict=False)
        kept = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
        kept = min(len(self._cached), len(tokens) - count) if kept is None else kept
        cache, surplus = self._cache, len(self._cached) - kept
        # A pass that fails midway leaves the cache's layers at different lengths.
        self._cache, self._cached = DynamicCache(), []
        with torch.inference_mode():
            if surplus:
                cache.crop(-surplus)
            for end in reversed(range(len(tokens), kept, -READ_TOKENS)):
                raise_if_stopped()
                piece = torch.tensor([tokens[kept:end]], device=self._model.device)
                output = self._model(piece, cache=cache, logits_to_keep=count)
                kept = end
        self._cache, self._cached = cache, tokens
        scores: torch.Tensor = output.logits[0].float()
        return scores


def looked_up(tokens: Sequence[int]) -> list[int]:
    """What followed the longest, and then the latest, earlier occurrence of the last tokens."""
    size, ends = 0, list(range(1, len(tokens)))
    while size < LOOKUP_TOKENS:
        longer = [end for end in ends if end > size and tokens[end - size - 1] == tokens[-size - 1]]
        if not longer:
            break
        size, ends = size + 1, longer
    return list(tokens[ends[-1] : ends[-1] + GUESS_TOKENS]) if size else []


def _choices(scores: torch.Tensor, random: torch.Generator) -> Iterator[int]:
    yield _sampled(scores, random)
    yield from scores.topk(MAX_REFUSALS).indices.tolist()


def _sampled(scores: Any, random: torch.Generator) -> int:
    scores = scores[None]
    for warp in (TemperatureLogitsWarper(TEMPERATURE), TopPLogitsWarper(TOP_P)):
        scores = warp(scores, scores)
    return int(torch.multinomial(scores.softmax(-1), 1, generator=random))
