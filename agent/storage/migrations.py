"""From each earlier format of the database to the next. Each runs in the caller's transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Table, inspect, select, text, update
from sqlalchemy.schema import CreateColumn

from ...kg.support.folding import fold
from .keys import conversation_id, failure_id
from .tables import chat_threads, chat_turns, conversations, failures, metadata

Row = dict[str, Any]


def _from_format_1(connection: Connection) -> None:
    # These two get another primary key, which SQLite cannot alter.
    old_conversations = _taken_out(connection, conversations)
    old_failures = _taken_out(connection, failures)
    metadata.create_all(connection)
    _add_new_columns(connection)
    _insert(connection, conversations, [_conversation(row) for row in old_conversations])
    asked_in = _index_turns(connection)
    _insert(connection, failures, [part for row in old_failures for part in _split(row, asked_in)])


def _conversation(row: Row) -> Row:
    """Format 1 stored LangGraph's whole checkpoint, of which only the memory matters."""
    checkpoint, _ = json.loads(row["checkpoint"])
    memory = checkpoint["channel_values"].get("memory", {})
    return row | {"checkpoint": json.dumps(memory), "salt": row["graph"]}


def _index_turns(connection: Connection) -> dict[tuple[str, str], Counter[str]]:
    """Fill in the turns' search text. Returns, by graph and question, the chats it failed in."""
    asked_in: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for thread in connection.execute(select(chat_threads)).all():
        turns = select(*chat_turns.c["id", "question", "turn"]).where(
            chat_turns.c.graph == thread.graph, chat_turns.c.thread == thread.id
        )
        for id, question, stored in connection.execute(turns).all():
            turn = json.loads(stored)
            words = fold(f"{question} {turn['text']}")
            connection.execute(update(chat_turns).where(chat_turns.c.id == id), {"words": words})
            if turn["status"] in ("declined", "error"):
                chat = conversation_id(thread.owner, thread.id)
                asked_in[thread.graph, fold(question)][chat] += 1
    return asked_in


def _split(failure: Row, asked_in: dict[tuple[str, str], Counter[str]]) -> list[Row]:
    """Share a failure's count among the chats that show it. The rest belongs to none."""
    left, parts = failure["times"], []
    failure = failure | {"id": failure_id(failure["question"], "declined"), "kind": "declined"}
    chats = asked_in.get((failure["graph"], fold(failure["question"])), Counter())
    for conversation, times in [*chats.items(), ("", left)]:
        if times := min(times, left):
            parts.append(failure | {"conversation": conversation, "times": times})
            left -= times
    return parts


def _taken_out(connection: Connection, table: Table) -> list[Row]:
    rows = [dict(row) for row in connection.execute(text(f"SELECT * FROM {table.name}")).mappings()]
    table.drop(connection)
    return rows


def _add_new_columns(connection: Connection) -> None:
    for table in metadata.sorted_tables:
        present = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in table.columns:
            if column.name not in present:
                definition = CreateColumn(column).compile(connection)
                connection.execute(text(f"ALTER TABLE {table.name} ADD COLUMN {definition}"))


def _insert(connection: Connection, table: Table, rows: list[Row]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


MIGRATIONS: dict[str, Callable[[Connection], None]] = {"1": _from_format_1}
