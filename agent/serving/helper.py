"""A process that takes turns for a server. It holds no model, and ends when the server does."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import IO, NoReturn

from ...kg.support import garbage
from ..config.settings import Settings
from ..knowledge.parts import Knowledge
from ..storage.database import Storage
from ..turn.progress import Progress
from ..turn_record import Turn
from .channel import Channel
from .edition import Asked, Edition, on_behalf_of


class _ModelNeeded(BaseException):
    """Not an Exception, so that no step reports it as a failure of the turn."""


class _ModellessKnowledge(Knowledge):
    @property
    def model_route(self) -> NoReturn:
        raise _ModelNeeded


class _ServersEmbedder:
    def __init__(self, name: str, channel: Channel) -> None:
        self.name = name
        self._channel = channel

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        vectors: list[list[float]] = self._channel.call("embed", list(texts)).result()
        return vectors


class _Helper:
    _edition: Edition

    def __init__(self, source: IO[bytes], sink: IO[bytes]) -> None:
        self.channel = Channel(
            source, sink, {"open": self.open, "turn": self.turn, "stop": self.stop}
        )
        self._running: dict[int, Progress] = {}

    def open(self, settings: Settings, embedder_name: str) -> str:
        """The fingerprint of the version that was opened."""
        log = logging.getLogger("lexygen")
        # The server has told of the graph's and the lexicon's problems already.
        log.setLevel(logging.ERROR)
        knowledge = _ModellessKnowledge(settings)
        vars(knowledge)["embedder"] = _ServersEmbedder(embedder_name, self.channel)
        self._edition = Edition(knowledge, Storage(settings.database))
        self._edition.warm_up()
        knowledge.probe()
        log.setLevel(logging.WARNING)
        gc.freeze()
        return knowledge.prepared.fingerprint

    def turn(self, number: int, asked: Asked, tells_steps: bool) -> Turn | None:
        """None if the turn needs a model. Nothing of it has been stored then."""
        progress = Progress(partial(self.channel.notify, "step", number) if tells_steps else None)
        self._running[number] = progress
        try:
            with on_behalf_of(asked.user, progress):
                return self._edition.take_turn(asked)
        except _ModelNeeded:
            return None
        finally:
            del self._running[number]

    def stop(self, number: int) -> None:
        if progress := self._running.get(number):
            progress.stop()


def main() -> None:
    sink = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not get between the messages.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    gc.set_threshold(garbage.THRESHOLD)
    _Helper(sys.stdin.buffer, sink).channel.listen()
    # The query workers end when their pipes close.
    os._exit(0)


if __name__ == "__main__":
    main()
