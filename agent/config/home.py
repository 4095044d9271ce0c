"""The one folder under which Lexygen writes."""

import os
from pathlib import Path

import platformdirs

from ...kg.errors import LexygenError


def home_folder() -> Path:
    chosen = os.environ.get("LEXYGEN_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("lexygen")


def cache_folder() -> Path:
    """What Lexygen can rebuild: stores, profiles and indexes."""
    return _made(home_folder() / "cache")


def kept_folder() -> Path:
    """What people made: chats, approved pairs, taught words and accounts."""
    return _made(home_folder() / "kept")


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LexygenError(
            f"Cannot create {folder}: {error.strerror}. Set LEXYGEN_HOME to a writable folder."
        ) from error
    return folder
