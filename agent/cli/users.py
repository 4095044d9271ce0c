"""`lexygen users`: accounts and API tokens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ..config.settings import Settings
from .options import with_graph

if TYPE_CHECKING:
    from ..access.accounts import Accounts


@click.group()
def users() -> None:
    """Accounts and API tokens, which all graphs in one database share."""


@users.command()
@with_graph
@click.argument("name")
@click.option(
    "--steward/--no-steward",
    default=None,
    help="Whether the user may approve what is taught. An account keeps its role by default.",
)
def add(settings: Settings, name: str, steward: bool | None) -> None:
    """Make an account, or set its password anew, which ends its API tokens and sign-ins.

    The password is asked for, or read from standard input.
    """
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with _accounts(settings) as accounts:
        existed = accounts.user(name) is not None
        user = accounts.add(name, password, steward=steward)
    ended = " Earlier API tokens and sign-ins have ended." if existed else ""
    role = ", as a steward" if user.steward else ""
    click.echo(f"{user.name} can sign in{role}.{ended}", err=True)


@users.command()
@with_graph
@click.argument("name")
def token(settings: Settings, name: str) -> None:
    """Print a new API token. It cannot be shown again."""
    with _accounts(settings) as accounts:
        click.echo(accounts.new_token(name))


@users.command()
@with_graph
@click.argument("name")
def revoke(settings: Settings, name: str) -> None:
    """End all API tokens of an account."""
    with _accounts(settings) as accounts:
        click.echo(f"Tokens revoked: {accounts.revoke_tokens(name)}.", err=True)


@users.command()
@with_graph
@click.argument("name")
def remove(settings: Settings, name: str) -> None:
    """End an account and its tokens. Its chats and lessons stay, but pass to no new account."""
    with _accounts(settings) as accounts:
        accounts.remove(name)


@users.command("list")
@with_graph
def list_users(settings: Settings) -> None:
    """Print each account and its role."""
    with _accounts(settings) as accounts:
        for user in accounts.users():
            click.echo(f"{user.name}\t{'steward' if user.steward else 'user'}")


@contextmanager
def _accounts(settings: Settings) -> Iterator["Accounts"]:
    from ..access.accounts import Accounts
    from ..storage.database import Storage

    with Storage(settings.database) as storage:
        yield Accounts(storage)
