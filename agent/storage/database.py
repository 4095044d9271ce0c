"""One pool of connections, to SQLite under LEXYGEN_HOME or to a PostgreSQL server."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import (
    Connection,
    Engine,
    Table,
    bindparam,
    create_engine,
    event,
    inspect,
    select,
    text,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from ...kg.errors import LexygenError
from ..config.home import kept_folder
from ..config.settings import without_credentials
from .migrations import MIGRATIONS
from .tables import FORMAT_VERSION, facts, metadata

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

_FACT = select(facts.c.value).where(facts.c.name == bindparam("name"))
_SETUP_LOCK = 0x6C657879  # any number, the same in all processes


class StorageError(LexygenError):
    """The database could not be read or written."""


class Storage:
    def __init__(self, database: str | None = None) -> None:
        self._shared = database is not None
        self.place = (
            without_credentials(database) if database else str(kept_folder() / "lexygen.db")
        )
        self.engine = _postgresql(database) if database else _sqlite(self.place)
        self.url = self.engine.url
        # SQLite has one writer. Its own wait is a sleep in steps, which starves a busy server.
        self._writer: AbstractContextManager[Any] = nullcontext() if database else threading.Lock()
        try:
            self._check_format()
        except LexygenError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction."""
        with self._writer, self._explained(), self.engine.begin() as connection:
            yield connection

    def insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that takes ON CONFLICT."""
        if not self._shared:
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)

    def fact(self, name: str) -> str | None:
        with self.reading() as connection:
            value: str | None = connection.scalar(_FACT, {"name": name})
        return value

    def secret(self, name: str) -> str:
        """A random secret that all processes share and that survives restarts."""
        row = {"name": f"secret {name}", "value": secrets.token_urlsafe(48)}
        with self.writing() as connection:
            connection.execute(self.insert(facts).values(row).on_conflict_do_nothing())
        return str(self.fact(row["name"]))

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_format(self) -> None:
        with self.reading() as connection:
            found = _format_of(connection)
        if found is None or found in MIGRATIONS:
            found = self._set_up()
        if found != str(FORMAT_VERSION):
            raise StorageError(
                f"{self.place} has format {found}, and this Lexygen reads format {FORMAT_VERSION}. "
                "It was left untouched. Upgrade Lexygen, or use another LEXYGEN_HOME or database."
            )

    def _set_up(self) -> str:
        """Create or migrate the tables: all or none, and once, however many processes start."""
        lock = f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})" if self._shared else "BEGIN IMMEDIATE"
        with self._first_opener(), self.writing() as connection:
            if not self._shared:
                connection.execute(text("PRAGMA journal_mode = WAL"))
            connection.execute(text(lock))
            if (found := _format_of(connection)) is None:
                metadata.create_all(connection)
                found = str(FORMAT_VERSION)
                connection.execute(facts.insert().values(name="format", value=found))
            while found in MIGRATIONS:
                MIGRATIONS[found](connection)
                found = str(int(found) + 1)
                connection.execute(facts.update().where(facts.c.name == "format"), {"value": found})
        return found

    def _first_opener(self) -> AbstractContextManager[Any]:
        # SQLite does not wait for its lock when it changes the journal mode.
        from filelock import FileLock

        return nullcontext() if self._shared else FileLock(f"{self.place}.lock")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
            remedy = (
                "Check that the server runs, and the setting `database`."
                if self._shared
                else "Check the free space and the folder's permissions, or restore the file."
            )
            raise StorageError(f"Cannot use the database {self.place}: {cause}. {remedy}") from None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _format_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(facts.name):
        return None
    return str(connection.scalar(_FACT, {"name": "format"}))


def _sqlite(file: str) -> Engine:
    engine = create_engine(URL.create("sqlite", database=file), connect_args={"timeout": 30})
    # With a write-ahead log, this loses nothing when the process dies, and spares a flush a turn.
    event.listen(engine, "connect", lambda raw, _: raw.execute("PRAGMA synchronous = NORMAL"))
    return engine


def _postgresql(database: str) -> Engine:
    try:
        url = make_url(database).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise StorageError("The setting `database` is not a valid PostgreSQL URL.") from None
    return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 10})
