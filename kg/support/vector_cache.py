"""Vectors on disk, so that each name in a schema is embedded once, and not by every process."""

import hashlib
import sqlite3
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

# About 300 MB of the default model's vectors. The oldest go first.
_LIMIT = 150_000


def cached_vectors(
    file: Path, texts: Sequence[str], embed: Callable[[Sequence[str]], list[list[float]]]
) -> list[list[float]]:
    """If the file cannot be read or written, the vectors are just computed."""
    # By a hash, since a text may come from a chat that is later deleted.
    keys = {text: hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts}
    found: dict[str, list[float]] = {}
    with _at_best(file), closing(_opened(file)) as database:
        for text, key in keys.items():
            for (stored,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [key]):
                found[text] = array("f", stored).tolist()
    if missing := [text for text in keys if text not in found]:
        packed = [array("f", vector) for vector in embed(missing)]
        found |= {text: each.tolist() for text, each in zip(missing, packed, strict=True)}
        rows = [(keys[text], each.tobytes()) for text, each in zip(missing, packed, strict=True)]
        with _at_best(file), closing(_opened(file)) as database, database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            oldest = "SELECT max(rowid) - ? FROM vectors"
            database.execute(f"DELETE FROM vectors WHERE rowid < ({oldest})", [_LIMIT])
    return [found[text] for text in texts]


@contextmanager
def _at_best(file: Path) -> Iterator[None]:
    """A file that is locked or on a full disk is passed over, and a damaged one is removed."""
    try:
        with suppress(sqlite3.OperationalError):
            yield
    except sqlite3.DatabaseError:
        with suppress(OSError):
            file.unlink()


def _opened(file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=1)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    return database
