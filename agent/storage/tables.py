"""The tables. A change to one of them needs a new FORMAT_VERSION and a migration."""

from sqlalchemy import Boolean, Column, Integer, MetaData, Table, Text

FORMAT_VERSION = 1

metadata = MetaData()

# The format version, shared secrets, and a token for each graph that changes with its lessons.
facts = Table(
    "lexygen_facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

conversations = Table(
    "lexygen_conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("graph", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("checkpoint", Text, nullable=False),
    Column("updated", Text, nullable=False),
)

lessons = Table(
    "lexygen_lessons",
    metadata,
    Column("id", Text, primary_key=True),
    Column("graph", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("created", Text, nullable=False),
    Column("approved_by", Text),
    Column("approved", Text),
)

failures = Table(
    "lexygen_failures",
    metadata,
    Column("id", Text, primary_key=True),
    Column("graph", Text, nullable=False, index=True),
    Column("question", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("times", Integer, nullable=False),
    Column("last", Text, nullable=False),
)

accounts = Table(
    "lexygen_accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("steward", Boolean, nullable=False),
)

tokens = Table(
    "lexygen_tokens",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("created", Text, nullable=False),
)
