"""Who a visitor is: the local user on loopback, or else the holder of an account."""

from typing import Protocol

import chainlit as cl
from anyio import to_thread
from starlette.datastructures import Headers

from ..users import LOCAL_USER, User


class Accounts(Protocol):
    def sign_in(self, name: str, password: str) -> User | None: ...

    def user(self, name: str) -> User | None: ...


class Visitors:
    def __init__(self, accounts: Accounts | None) -> None:
        self._accounts = accounts
        self.are_local = accounts is None

    def register(self) -> None:
        if self._accounts is None:
            # Chainlit keeps a history only for a user. This supplies one with no sign-in page.
            cl.header_auth_callback(self._local_user)
        else:
            cl.password_auth_callback(self._account_holder)

    async def user(self, name: str) -> User | None:
        """Asked at every use, so that a removed account or role ends at once."""
        if self._accounts is None:
            return LOCAL_USER
        return await to_thread.run_sync(self._accounts.user, name)

    async def _local_user(self, headers: Headers) -> cl.User:
        return cl.User(LOCAL_USER.name)

    async def _account_holder(self, name: str, password: str) -> cl.User | None:
        assert self._accounts is not None
        user = await to_thread.run_sync(self._accounts.sign_in, name, password)
        return cl.User(user.name) if user else None
