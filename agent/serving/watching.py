"""Noticing that a graph or one of its files has changed while it is served."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ...kg.errors import LexygenError
from ...kg.rdf.files import has_rdf_name, rdf_files
from ...kg.rdf.imports import with_imports
from ..config.settings import Settings, is_url

POLL_SECONDS = 1.0
_SECONDS_BETWEEN_REFRESHES = 60
# In a folder of lexica or pairs, beside RDF.
_READ_SUFFIXES = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".yml", ".yaml", ".gz", ".zip"}

_log = logging.getLogger("lexygen")

# Whether the files that are served are still those on disk, and if not, why not yet.
Freshness = Literal["current", "preparing", "unreadable"]
Stamps = dict[Path, object]


class Watcher:
    """Make it before the files are read, so that a change during the reading counts too."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._imported: list[Path] = []
        self._served = self._stamps()
        self._closed = threading.Event()
        self.freshness: Freshness = "current"

    def start(self, renew: Callable[[bool], None], is_stale: Callable[[], bool]) -> None:
        """`renew` prepares the graph and switches to it; with True, it reads an endpoint again."""
        self._renew, self._is_stale = renew, is_stale
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        self._follow_imports()
        previous, refresh_at = self._served, 0.0
        refused: Stamps | None = None
        while not self._closed.wait(POLL_SECONDS):
            stamps = self._stamps()
            if stamps == self._served:
                self.freshness = "current"
                if time.monotonic() > refresh_at and self._endpoint_has_changed():
                    self._renewed(refresh=True)
                    refresh_at = time.monotonic() + _SECONDS_BETWEEN_REFRESHES
            elif stamps == refused:
                self.freshness = "unreadable"
            else:
                self.freshness = "preparing"
                # A file that is still being written is left alone.
                if stamps == previous and self._renewed(refresh=False):
                    self._served, self.freshness = stamps, "current"
                    self._follow_imports()
                elif stamps == previous:
                    refused, self.freshness = stamps, "unreadable"
            previous = stamps

    def _renewed(self, refresh: bool) -> bool:
        _log.warning("The graph or one of its files has changed. Preparing the new version.")
        try:
            self._renew(refresh)
        except Exception as error:
            _log.warning(
                "The new version cannot be used, so the one before is still served: %s",
                error,
                exc_info=not isinstance(error, LexygenError),
            )
            return False
        _log.warning("Now serving the new version.")
        return True

    def _endpoint_has_changed(self) -> bool:
        try:
            return self._is_stale()
        except LexygenError:
            return False

    def _follow_imports(self) -> None:
        before = self._imported
        with suppress(LexygenError, OSError):
            given = rdf_files(self._rdf_paths())
            self._imported = [file for file in with_imports(given).files if file not in given]
        imported = {file: _stamp(file) for file in self._imported}
        dropped = set(before) - imported.keys()
        self._served = imported | {f: s for f, s in self._served.items() if f not in dropped}

    def _rdf_paths(self) -> list[Path]:
        graph = self._settings.graph
        return [*(() if is_url(graph) else [Path(graph).resolve()]), *self._settings.ontology]

    def _stamps(self) -> Stamps:
        settings = self._settings
        others = [*settings.lexicon, *settings.examples, *filter(None, [settings.void])]
        try:
            files = [*rdf_files(self._rdf_paths()), *_files_in(others), *self._imported]
        except (LexygenError, OSError) as error:
            return {Path(): str(error)}
        return {file: _stamp(file) for file in files}


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in path.rglob("[!.~]*"):
            if has_rdf_name(file) or file.suffix.lower() in _READ_SUFFIXES:
                yield file


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    # The change time, because a copy may keep the size and the modification time.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
