"""`lexygen graphs`: what chats and lessons are filed under."""

import json
from dataclasses import asdict, astuple
from pathlib import Path

import click

from ...kg.errors import LexygenError
from ..config.settings import Settings, load_settings, without_credentials
from ..storage.database import Storage
from ..storage.graphs import Graphs, StoredGraph
from .options import with_graph, with_graph_or_demo
from .plain import columns, plain


@click.group()
def graphs() -> None:
    """List the graphs that have chats or lessons, and move those to another graph."""


@graphs.command("list")
@with_graph_or_demo
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
def list_graphs(settings: Settings, as_json: bool) -> None:
    """Print every graph in the database. GRAPH matters only if it sets `database`."""
    with Storage(settings.database) as storage:
        stored = Graphs(storage).all()
    if not stored:
        click.echo(f"{storage.place} holds no chats or lessons.", err=True)
    elif as_json:
        click.echo("\n".join(json.dumps(asdict(each)) for each in stored))
    else:
        header = ["graph", "conversations", "lessons", "failures"]
        click.echo("\n".join(columns(header, [astuple(each) for each in stored], 4096)))


@graphs.command()
@click.argument("old")
@with_graph
@click.option(
    "--from-sqlite",
    is_flag=True,
    help="Copy from this machine's SQLite file to GRAPH's PostgreSQL database, with the accounts.",
)
def move(settings: Settings, old: str, from_sqlite: bool) -> None:
    """File the chats, lessons and failed questions of OLD under GRAPH.

    OLD is as `lexygen graphs list` prints it, or a path. It need not exist any more.
    """
    if from_sqlite and not settings.database:
        raise LexygenError("--from-sqlite needs a PostgreSQL database: set LEXYGEN_DATABASE.")
    with Storage(settings.database) as storage:
        if from_sqlite:
            with Storage() as source:
                found = _stored(source, old)
                Graphs(storage).copy_from(source, found.key, settings.key)
        elif (found := _stored(storage, old)).key == settings.key:
            raise LexygenError(f"They are filed under {settings.key} already.")
        else:
            Graphs(storage).move(found.key, settings.key)
    told = f"conversations: {found.conversations:,}, lessons: {found.lessons:,}"
    place = f" in {storage.place}. The SQLite file is unchanged" if from_sqlite else ""
    click.echo(plain(f"Filed under {settings.key} ({told}){place}."), err=True)


def _stored(storage: Storage, old: str) -> StoredGraph:
    stored = {each.key: each for each in Graphs(storage).all()}
    path = Path(old).expanduser()
    keys = [without_credentials(old), str(path.absolute()), str(path.resolve())]
    if path.exists() and not stored.keys() & keys:
        keys.append(load_settings(old).key)
    for key in keys:
        if key in stored:
            return stored[key]
    raise LexygenError(
        f"{storage.place} holds nothing under {keys[0]}. It has: {', '.join(stored) or 'no graph'}."
    )
