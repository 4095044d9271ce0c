"""Who may sign in, and with which API tokens. Only hashes are stored."""

import hashlib
import re
import secrets
import threading
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, delete, select

from ...kg.errors import LexygenError
from ..config import limits
from ..storage.database import Storage, now
from ..storage.tables import accounts, tokens
from ..users import User
from .rates import RateLimit

_NAME = re.compile(r"[\w.@+-]{1,100}")


class TooManySignInsError(LexygenError):
    """Someone may be guessing this name's password."""


class Accounts:
    """A name is the same in any letter case."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._hasher = PasswordHasher()
        # Each hash takes 64 MiB.
        self._hashing = threading.Semaphore(2)
        self._sign_ins = RateLimit(limits.SIGN_INS_PER_MINUTE)

    def add(self, name: str, password: str, *, steward: bool = False) -> User:
        """Or set the password and role of an account that exists."""
        if not _NAME.fullmatch(name):
            raise LexygenError("A name has 1 to 100 letters, digits or the signs . @ + - _")
        if len(password) < limits.LEAST_PASSWORD_LENGTH:
            raise LexygenError(
                f"A password needs {limits.LEAST_PASSWORD_LENGTH} characters or more."
            )
        row = {"password_hash": self._hasher.hash(password), "steward": steward}
        insert = self._storage.insert(accounts).values(name=name.lower(), **row)
        with self._storage.writing() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=row))
        return User(name.lower(), steward)

    def remove(self, name: str) -> None:
        self.revoke_tokens(name)
        with self._storage.writing() as connection:
            connection.execute(delete(accounts).where(accounts.c.name == name.lower()))

    def users(self, *conditions: ColumnElement[bool]) -> list[User]:
        statement = select(accounts.c.name, accounts.c.steward).where(*conditions).order_by("name")
        with self._storage.reading() as connection:
            return [User(*row) for row in connection.execute(statement)]

    def user(self, name: str) -> User | None:
        found = self.users(accounts.c.name == name.lower()) if _NAME.fullmatch(name) else []
        return found[0] if found else None

    def sign_in(self, name: str, password: str) -> User | None:
        name, secret = name.strip().lower(), password.encode(errors="replace")
        if not _NAME.fullmatch(name):
            return None
        if self._sign_ins.wait_for(name):
            raise TooManySignInsError(f"The limit is {self._sign_ins.per_minute} tries a minute.")
        known = self._password_hash(name)
        with self._hashing, suppress(VerificationError):
            if known is None:
                # Takes as long as a check, so that the time does not tell who has an account.
                self._hasher.hash(secret)
                return None
            self._hasher.verify(known, secret)
            return self.user(name)
        return None

    def stamp(self, name: str) -> str | None:
        """For a browser's session. It changes whenever the password is set."""
        known = self._password_hash(name)
        return known and _hashed(known)

    def stamped(self, name: str, stamp: str) -> User | None:
        return self.user(name) if stamp and stamp == self.stamp(name) else None

    def new_token(self, name: str) -> str:
        token = f"lxg_{secrets.token_urlsafe(32)}"
        row = {"hash": _hashed(token), "owner": self._existing(name), "created": now()}
        with self._storage.writing() as connection:
            connection.execute(tokens.insert().values(row))
        return token

    def revoke_tokens(self, name: str) -> int:
        statement = delete(tokens).where(tokens.c.owner == self._existing(name))
        with self._storage.writing() as connection:
            return connection.execute(statement).rowcount

    def bearer(self, token: str) -> User | None:
        found = self.users(tokens.c.hash == _hashed(token), tokens.c.owner == accounts.c.name)
        return found[0] if found else None

    def _password_hash(self, name: str) -> str | None:
        statement = select(accounts.c.password_hash).where(accounts.c.name == name)
        with self._storage.reading() as connection:
            known: str | None = connection.scalar(statement)
        return known

    def _existing(self, name: str) -> str:
        if (user := self.user(name)) is None:
            raise LexygenError(f"There is no account {name}. `lexygen users list` names them.")
        return user.name


def _hashed(token: str) -> str:
    """A token is random and long, so it needs no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
