"""Who a visitor is: the local user on loopback, or else the holder of an account."""

import asyncio
from contextlib import suppress

import chainlit as cl
from anyio import to_thread
from chainlit.auth.jwt import decode_jwt
from chainlit.config import config
from chainlit.server import sio
from chainlit.session import ws_sessions_id
from fastapi import HTTPException
from jwt import InvalidTokenError
from starlette.datastructures import Headers

from ...kg.errors import LexygenError
from ..access.accounts import Accounts, TooManySignInsError
from ..users import LOCAL_USER, User

_WATCH_SECONDS = 1


class Visitors:
    def __init__(self, accounts: Accounts | None) -> None:
        self._accounts = accounts
        self.are_local = accounts is None
        self._watcher: asyncio.Task[None] | None = None

    def register(self) -> None:
        if self._accounts is None:
            # Chainlit keeps a history only for a user. This supplies one with no sign-in page.
            cl.header_auth_callback(self._local_user)
        else:
            # Chainlit's decorator would turn every refusal into "wrong password".
            config.code.password_auth_callback = self._account_holder

    async def holder(self, token: str | None) -> User | None:
        """Asked at every use, so that a sign-out, or a change to the account, counts at once."""
        if (secret := _session_secret(token)) is None:
            return None
        if self._accounts is None:
            return LOCAL_USER
        return (await to_thread.run_sync(self._accounts.in_session, [secret])).get(secret)

    async def sign_out(self, token: str | None) -> None:
        if self._accounts is not None and (secret := _session_secret(token)):
            await to_thread.run_sync(self._accounts.end_session, secret)

    def watch_tabs(self) -> None:
        """From now on, an open tab is cleared when its session ends, in whichever process."""
        if self._accounts is not None and self._watcher is None:
            self._watcher = asyncio.create_task(self._keep_clearing_tabs())

    async def clear_ended_tabs(self) -> None:
        assert self._accounts is not None
        tabs = [(tab, _session_secret(tab.token) or "") for tab in ws_sessions_id.values()]
        if not tabs:
            return
        live = await to_thread.run_sync(self._accounts.in_session, [secret for _, secret in tabs])
        for tab, secret in tabs:
            if secret not in live and sio.manager.is_connected(tab.socket_id, "/"):
                tab.to_clear = True
                await sio.emit("reload", {}, to=tab.socket_id)
                await sio.disconnect(tab.socket_id)

    async def _keep_clearing_tabs(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            # While the database is down, no tab can do anything.
            with suppress(LexygenError):
                await self.clear_ended_tabs()

    async def _local_user(self, headers: Headers) -> cl.User:
        return cl.User(LOCAL_USER.name)

    async def _account_holder(self, name: str, password: str) -> cl.User | None:
        assert self._accounts is not None
        try:
            user = await to_thread.run_sync(self._accounts.sign_in, name, password)
        except TooManySignInsError as error:
            raise HTTPException(429, str(error)) from error
        if user is None:
            return None
        secret = await to_thread.run_sync(self._accounts.open_session, user.name)
        return cl.User(user.name, metadata={"session": secret})


def _session_secret(token: str | None) -> str | None:
    """None unless the token is valid. The local user's is empty."""
    try:
        return str(decode_jwt(token or "").metadata.get("session", ""))
    except InvalidTokenError:
        return None
