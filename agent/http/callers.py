"""Who calls the API, and how often they may."""

from typing import Annotated

from anyio import to_thread
from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ..access.accounts import Accounts
from ..access.rates import RateLimit
from ..users import LOCAL_USER, User

_BEARER = HTTPBearer(
    auto_error=False, description="From `lexygen users token`. Not needed without sign-in."
)


class Callers:
    def __init__(self, accounts: Accounts | None, per_minute: int) -> None:
        self._accounts = accounts
        self._rate = RateLimit(per_minute)

    async def __call__(
        self, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
    ) -> User:
        user: User | None = LOCAL_USER
        if self._accounts is not None:
            token = bearer.credentials if bearer else ""
            user = await to_thread.run_sync(self._accounts.bearer, token)
        if not user:
            cause = "Send a valid API token, in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        if seconds := self._rate.wait_for(user.name):
            cause = (
                f"The limit is {self._rate.per_minute:,} requests a minute (requests_per_minute)."
            )
            raise HTTPException(429, cause, {"Retry-After": str(seconds)})
        return user
