"""Who may sign in, with which API tokens, and in which browsers. Only hashes are stored."""

import hashlib
import re
import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, Connection, delete, select, update

from ...kg.errors import LexygenError
from ..config import limits
from ..storage.database import Storage, now
from ..storage.tables import accounts, chat_threads, conversations, lessons, sessions, tokens
from ..users import LOCAL_USER, User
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

    def add(self, name: str, password: str, *, steward: bool | None = None) -> User:
        """Or set the password of an account that exists, which ends its tokens and sessions.

        Its role stays, unless `steward` is given.
        """
        if not _NAME.fullmatch(name):
            raise LexygenError("A name has 1 to 100 letters, digits or the signs . @ + - _")
        if len(password) < limits.LEAST_PASSWORD_LENGTH:
            raise LexygenError(
                f"A password needs {limits.LEAST_PASSWORD_LENGTH} characters or more."
            )
        name, known = name.lower(), self.user(name)
        if name == LOCAL_USER.name and not known:
            raise LexygenError(
                f"The name {name} is taken: chats without sign-in are filed under it."
            )
        user = User(name, bool(known and known.steward) if steward is None else steward)
        row = {"password_hash": self._hasher.hash(password), "steward": user.steward}
        insert = self._storage.insert(accounts).values(name=name, **row)
        with self._storage.writing() as connection:
            _shut_out(connection, name)
            if not known:
                # A turn may have ended after the removal, and format 1 left everything in place.
                _disown(connection, name)
            connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=row))
        return user

    def remove(self, name: str) -> None:
        name = self._existing(name)
        with self._storage.writing() as connection:
            _shut_out(connection, name)
            if name != LOCAL_USER.name:
                _disown(connection, name)
            connection.execute(delete(accounts).where(accounts.c.name == name))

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

    def open_session(self, name: str) -> str:
        """The secret by which a browser is known from now on."""
        secret = secrets.token_urlsafe(32)
        with self._storage.writing() as connection:
            connection.execute(delete(sessions).where(sessions.c.created < _oldest_session()))
            row = {"hash": _hashed(secret), "owner": name, "created": now()}
            connection.execute(sessions.insert().values(row))
        return secret

    def in_session(self, session_secrets: Iterable[str]) -> dict[str, User]:
        """By secret, the users of those sessions that have not ended."""
        by_hash = {_hashed(secret): secret for secret in session_secrets}
        statement = select(sessions.c.hash, accounts.c.name, accounts.c.steward).where(
            sessions.c.hash.in_(by_hash),
            sessions.c.owner == accounts.c.name,
            sessions.c.created >= _oldest_session(),
        )
        with self._storage.reading() as connection:
            return {by_hash[hash]: User(*user) for hash, *user in connection.execute(statement)}

    def end_session(self, secret: str) -> None:
        with self._storage.writing() as connection:
            connection.execute(delete(sessions).where(sessions.c.hash == _hashed(secret)))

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


def _shut_out(connection: Connection, name: str) -> None:
    for table in (tokens, sessions):
        connection.execute(delete(table).where(table.c.owner == name))


def _disown(connection: Connection, name: str) -> None:
    """File what a user left under a name that no account can have."""
    former = f"{name} (removed)"
    for table in (chat_threads, lessons):
        connection.execute(update(table).where(table.c.owner == name).values(owner=former))
    # The id is a hash of the owner and the conversation's name, so a namesake would find it.
    hidden = {"owner": former, "id": conversations.c.id + secrets.token_hex(4), "salt": None}
    connection.execute(update(conversations).where(conversations.c.owner == name).values(hidden))


def _oldest_session() -> str:
    return (datetime.now(UTC) - timedelta(days=limits.SESSION_DAYS)).isoformat()


def _hashed(token: str) -> str:
    """A token is random and long, so it needs no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
