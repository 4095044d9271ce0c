"""What is worked out from a graph, kept on disk in stages that survive any interruption.

A source has a folder, with one subfolder for each version of the graph. A stage counts once its
record is written, which lists its files with their checksums.
"""

import hashlib
import json
import shutil
import sqlite3
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import LexygenError
from .progress import say

# Raise it whenever a stage's content changes: older caches are then rebuilt.
FORMAT = 15
# A larger file is known by its size alone, so that starting stays quick.
_CHECKSUM_LIMIT = 32 * 2**20
_PATIENCE = 2
_SOURCE_FILES = "source.json"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def files_digest(files: Iterable[Path]) -> str:
    """Changes whenever one of the files does."""
    try:
        return digest(
            *(
                (str(file), _checksum(file) or file.stat().st_mtime_ns, file.stat().st_size)
                for file in files
            )
        )
    except OSError as error:
        raise LexygenError(f"{error.filename} could not be read: {error.strerror}.") from error


def _checksum(file: Path) -> int | None:
    return zlib.crc32(file.read_bytes()) if file.stat().st_size <= _CHECKSUM_LIMIT else None


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise LexygenError(
            f"Could not write to {folder}: {error}. Free some disk space, check the folder's"
            " permissions, or point LEXYGEN_HOME elsewhere."
        ) from error


@contextmanager
def locked(source_folder: Path) -> Iterator[None]:
    """One process at a time works on a source; the others wait, and then find the work done."""
    with writing_to(source_folder):
        source_folder.mkdir(parents=True, exist_ok=True)
        _refuse_newer(source_folder)
        lock = FileLock(source_folder / "lock")
        try:
            held = lock.acquire(_PATIENCE)
        except Timeout:
            say("Waiting for another process that is preparing this graph.")
            held = lock.acquire()
        with held:
            yield


def _refuse_newer(source_folder: Path) -> None:
    for folder in source_folder.glob("v*-*"):
        if (number := _format_of(folder)) > FORMAT:
            raise LexygenError(
                f"{folder} was written by a newer Lexygen (format {number}; this one reads"
                f" {FORMAT}). Upgrade Lexygen, or point LEXYGEN_HOME elsewhere."
            )


def record_source(source_folder: Path, files: Iterable[Path]) -> None:
    """Name the files without which the folder is of no use. It must be `locked`."""
    listed = json.dumps([str(file.resolve()) for file in files])
    if not (record := source_folder / _SOURCE_FILES).exists():
        record.write_text(listed)


def remove_abandoned(cache_dir: Path) -> None:
    """The unused caches of files that are gone, and those in a format that is no longer read."""
    for lock in cache_dir.glob("?" * len(digest()) + "/lock"):
        folder = lock.parent
        with suppress(OSError, ValueError):
            record = folder / _SOURCE_FILES
            files = json.loads(record.read_text()) if record.exists() else []
            is_gone = not all(Path(file).exists() for file in files)
            versions = list(folder.glob("v*-*"))
            useless = [each for each in versions if is_gone or _format_of(each) < FORMAT]
            if not (is_gone or useless) or any(_format_of(each) > FORMAT for each in versions):
                continue
            with FileLock(lock, blocking=False):
                for version in useless:
                    _remove_if_unused(version)
                is_gone = is_gone and not any(folder.glob("v*-*"))
            if is_gone:
                shutil.rmtree(folder)


def _format_of(version_folder: Path) -> int:
    number = version_folder.name[1:].partition("-")[0]
    return int(number) if number.isdecimal() else 0


def _remove_if_unused(version_folder: Path) -> None:
    claims = [_is_held(claim) for claim in version_folder.glob("*.claim")]
    if not any(claims):
        shutil.rmtree(version_folder, ignore_errors=True)


class Version:
    """The stages of one version of a graph. Change them only while the source is `locked`."""

    def __init__(self, source_folder: Path, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self.folder = source_folder / f"v{FORMAT}-{fingerprint}"
        self._claim = FileLock(self.folder / f"{uuid.uuid4().hex}.claim", thread_local=False)

    @classmethod
    def all_in(cls, source_folder: Path) -> list["Version"]:
        folders = sorted(source_folder.glob(f"v{FORMAT}-*"))
        return [cls(source_folder, folder.name.partition("-")[2]) for folder in folders]

    def has(self, stage: str) -> bool:
        """Whether the stage was finished, and is undamaged."""
        try:
            return bool(json.loads(self._record(stage).read_bytes()) == self._listing(stage))
        except (OSError, ValueError):
            return False

    @contextmanager
    def building(self, stage: str) -> Iterator[Path]:
        """Gives the stage's path, free for a file or a folder."""
        self.folder.mkdir(exist_ok=True)
        self._discard(stage)
        try:
            yield self.folder / stage
            self._record(stage).write_text(json.dumps(self._listing(stage)))
        except BaseException:
            self._discard(stage)
            raise

    def claim(self) -> None:
        """Keep other processes from removing this version, until `release` or this one ends."""
        self._claim.acquire()

    def release(self) -> None:
        self._claim.release()
        with suppress(OSError):
            Path(self._claim.lock_file).unlink()

    def remove_unused_others(self) -> None:
        for folder in self.folder.parent.glob("v*-*"):
            if folder != self.folder:
                _remove_if_unused(folder)

    def _record(self, stage: str) -> Path:
        return self.folder / f"{stage}.done"

    def _listing(self, stage: str) -> dict[str, list[int | None]]:
        path = self.folder / stage
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        # RocksDB's LOG files are no part of the data.
        return {
            file.name: [file.stat().st_size, _checksum(file)]
            for file in files
            if not file.name.startswith("LOG")
        }

    def _discard(self, stage: str) -> None:
        self._record(stage).unlink(missing_ok=True)
        if (path := self.folder / stage).is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def _is_held(claim: Path) -> bool:
    try:
        with FileLock(claim, blocking=False):
            pass
    except Timeout:
        return True
    claim.unlink(missing_ok=True)
    return False
