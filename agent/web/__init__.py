"""The chat in the browser, on Chainlit."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

    from ..access.accounts import Accounts
    from ..chat import Chat

__all__ = ["mount_chat"]


def mount_chat(app: "FastAPI", chat: "Chat", accounts: "Accounts | None") -> None:
    """Serve the chat at every path that `app` has no route for yet. Once a process.

    Without `accounts`, every visitor is the local user.
    """
    from .app_root import prepare_app_root

    # A secret for each mode, or a cookie of the local user would outlast the move to sign-in.
    secret = chat.storage.secret("chat, local" if accounts is None else "chat, signed in")
    # Chainlit reads its settings, and writes, as it is imported.
    prepare_app_root(secret)
    from .site import build_site

    app.mount("/", build_site(chat, accounts))
