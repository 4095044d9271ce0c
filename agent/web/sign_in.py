"""Who a visitor is: the local user on loopback, or else the holder of an account."""

import chainlit as cl
from anyio import to_thread
from chainlit.auth.jwt import decode_jwt
from chainlit.config import config
from fastapi import HTTPException
from jwt import InvalidTokenError
from starlette.datastructures import Headers

from ..access.accounts import Accounts, TooManySignInsError
from ..users import LOCAL_USER, User


class Visitors:
    def __init__(self, accounts: Accounts | None) -> None:
        self._accounts = accounts
        self.are_local = accounts is None

    def register(self) -> None:
        if self._accounts is None:
            # Chainlit keeps a history only for a user. This supplies one with no sign-in page.
            cl.header_auth_callback(self._local_user)
        else:
            # Chainlit's decorator would turn every refusal into "wrong password".
            config.code.password_auth_callback = self._account_holder

    async def holder(self, token: str | None) -> User | None:
        """Asked at every use, so that a removed account, role or password ends at once."""
        try:
            visitor = decode_jwt(token or "")
        except InvalidTokenError:
            return None
        if self._accounts is None:
            return LOCAL_USER
        stamp = visitor.metadata.get("stamp", "")
        return await to_thread.run_sync(self._accounts.stamped, visitor.identifier, stamp)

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
        stamp = await to_thread.run_sync(self._accounts.stamp, user.name)
        return cl.User(user.name, metadata={"stamp": stamp})
