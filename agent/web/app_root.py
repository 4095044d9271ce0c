"""The folder from which Chainlit reads its settings, pages and translations."""

import hashlib
import json
import os
import re
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from filelock import FileLock

from ...kg.errors import LexygenError
from ...kg.support.languages import PACKS
from ...kg.support.resources import ROOT
from ..config.home import cache_folder
from ..config.limits import REQUEST_BYTES, SIGN_INS_PER_MINUTE
from .texts import WEB, all_texts

CHAINLIT = Path(str(distribution("chainlit").locate_file("chainlit")))
FRONTEND = CHAINLIT / "frontend" / "dist"
_OUTSIDE_LINK = re.compile(r'<link\b[^>]*href="https?://[^>]*>')


def prepare_app_root(secret: str) -> None:
    folder = cache_folder() / "chat" / _digest(f"{ROOT} {version('chainlit')}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            _fill(folder)
    except OSError as error:
        raise LexygenError(
            f"Cannot write to {folder}: {error.strerror}. Check its free space and permissions."
        ) from error
    os.environ.update(
        CHAINLIT_APP_ROOT=str(folder),
        CHAINLIT_ENV_FILE=os.devnull,
        CHAINLIT_AUTH_SECRET=secret,
        # Browsers share cookies between ports, and two chats must not sign each other out.
        CHAINLIT_AUTH_COOKIE_NAME=f"lexygen_{_digest(secret)}",
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _fill(folder: Path) -> None:
    public = [path for path in (WEB / "public").rglob("*") if path.is_file()]
    files = {path.relative_to(WEB).as_posix(): path.read_text("utf-8") for path in public}
    files[".chainlit/config.toml"] = (WEB / "config.toml").read_text("utf-8")
    files["public/cards/texts.js"] = f"export default {json.dumps(all_texts())};"
    files["public/cards/limits.js"] = f"export const REQUEST_BYTES = {REQUEST_BYTES};"
    # Chainlit's own page loads fonts and a style sheet from other hosts.
    files["page/index.html"] = _OUTSIDE_LINK.sub("", (FRONTEND / "index.html").read_text("utf-8"))
    for language, texts in all_texts().items():
        files[f".chainlit/translations/{language}.json"] = _translation(texts["chainlit"])
        welcome = PACKS / language / "help.md"
        welcome = welcome if welcome.exists() else ROOT / "chainlit.md"
        files[f"chainlit_{language}.md"] = welcome.read_text("utf-8")
    for name, text in files.items():
        _replace(folder / name, text)


def _translation(texts: dict[str, Any]) -> str:
    file = CHAINLIT / "translations" / texts["translation"]
    translation = json.loads(file.read_text("utf-8"))
    translation["chat"]["watermark"] = texts["watermark"]
    translation["chat"]["input"]["placeholder"] = texts["placeholder"]
    translation["navigation"]["header"]["readme"] = texts["help"]
    translation["auth"]["login"]["title"] = texts["sign_in"]
    translation["auth"]["login"]["form"]["email"] = texts["name"]
    translation["auth"]["login"]["errors"]["unauthorized"] = texts["wrong_password"]
    translation["auth"]["login"]["errors"]["credentialssignin"] = texts["wrong_password"]
    # The page looks an error up by the reason phrase of its HTTP status.
    too_many = texts["too_many_tries"].format(limit=SIGN_INS_PER_MINUTE)
    translation["auth"]["login"]["errors"]["too many requests"] = too_many
    translation["threadHistory"]["sidebar"]["empty"] = texts["no_chats"]
    return json.dumps(translation)


def _replace(file: Path, text: str) -> None:
    """In one step, since another process may be serving the file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(".draft")
    draft.write_text(text, "utf-8")
    draft.replace(file)
