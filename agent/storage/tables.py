"""The tables. A change to one of them needs a new FORMAT_VERSION and a migration."""

from sqlalchemy import Boolean, Column, Integer, MetaData, Table, Text

FORMAT_VERSION = 2

metadata = MetaData()

# The format version, shared secrets, and a token for each graph that changes with its lessons.
facts = Table(
    "lexygen_facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# The graphs that were opened. In every other table, the column `graph` holds this key.
graphs = Table(
    "lexygen_graphs",
    metadata,
    Column("key", Text, primary_key=True),
    # JSON: its most used classes and properties, by which it is recognised under another key.
    Column("terms", Text, nullable=False),
)

conversations = Table(
    "lexygen_conversations",
    metadata,
    Column("graph", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    # JSON: what the conversation remembers.
    Column("checkpoint", Text, nullable=False),
    Column("updated", Text, nullable=False),
    # Format 1 hashed the graph's key into `id`. That key, until the conversation is next used.
    Column("salt", Text, index=True),
)

chat_threads = Table(
    "lexygen_chat_threads",
    metadata,
    Column("graph", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("updated", Text, nullable=False),
)

chat_turns = Table(
    "lexygen_chat_turns",
    metadata,
    Column("id", Text, primary_key=True),
    Column("graph", Text, nullable=False),
    Column("thread", Text, nullable=False, index=True),
    Column("created", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("turn", Text, nullable=False),
    # The question and the reply, folded for search.
    Column("words", Text),
    # While the turn runs: its last sign of life, and when Stop was pressed.
    Column("alive", Text),
    Column("stop", Text),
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
    # When it was undone.
    Column("removed", Text),
    # JSON.
    Column("details", Text),
)

# A row for each question, kind and conversation, so that it can be deleted with its chat.
failures = Table(
    "lexygen_failures",
    metadata,
    Column("graph", Text, primary_key=True),
    # Shared by the rows of one question and kind.
    Column("id", Text, primary_key=True),
    # The `id` of the conversation, or empty.
    Column("conversation", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("times", Integer, nullable=False),
    Column("last", Text, nullable=False),
    # JSON.
    Column("details", Text),
    Column("dismissed", Text),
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

# The browsers that are signed in.
sessions = Table(
    "lexygen_sessions",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("created", Text, nullable=False),
)
