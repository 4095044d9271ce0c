"""`lexygen chat` and `lexygen mcp`: the commands that keep running."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from ...kg.errors import LexygenError
from ..config import limits
from ..config.settings import Settings
from .options import with_graph, with_graph_or_demo

if TYPE_CHECKING:
    from ..access.accounts import Accounts
    from ..chat import Chat

_FINISHING_SECONDS = 2
_SHUTDOWN_SECONDS = 5
_STARTING_SECONDS = 15


@click.command()
@with_graph_or_demo
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", help="Any address but loopback needs accounts.")
@click.option(
    "--sign-in", is_flag=True, help="Ask for accounts on loopback too, as behind a proxy."
)
@click.option("--dataset", metavar="IRI", help="The dataset that /text2sparql answers for.")
@click.option("--processes", type=click.IntRange(1), help="That take turns; one a core by default.")
@click.option(
    "--browser/--no-browser", default=None, help="Open the chat; by default in a terminal."
)
def chat(
    settings: Settings,
    port: int,
    host: str,
    sign_in: bool,
    dataset: str | None,
    processes: int | None,
    browser: bool | None,
) -> None:
    """Serve the web chat and the HTTP API; the demo by default."""
    import uvicorn

    from ..chat import Chat
    from ..http.app import create_app
    from ..http.gate import is_loopback
    from ..serving.helpers import process_count
    from ..web import mount_chat

    class _Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # A model's turn can take minutes, and its thread would keep the process alive.
            asyncio.get_running_loop().call_later(_FINISHING_SECONDS, opened.stop_turns)
            await super().shutdown(sockets)

    needs_accounts = sign_in or not is_loopback(host)
    if needs_accounts:
        _check_accounts(settings)
    settings = replace(
        settings, dataset=dataset or settings.dataset, processes=processes or settings.processes
    )
    with _bound(host, port) as listener, Chat(settings) as opened:
        opened.serve(process_count(settings))
        accounts = _accounts(opened) if needs_accounts else None
        app = create_app(opened, accounts)
        mount_chat(app, opened, accounts)
        _log_turns()
        _favour_short_turns()
        _warm_up(opened)
        config = uvicorn.Config(
            app,
            log_level="warning",
            server_header=False,
            ws_max_size=limits.REQUEST_BYTES,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        opened.wait_until_ready(_STARTING_SECONDS)
        listener.listen()
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        click.echo(f"Lexygen is at {url} and its API at {url}/docs. Ctrl+C stops it.", err=True)
        if browser or (browser is None and sys.stderr.isatty() and not needs_accounts):
            threading.Thread(target=_open_browser, args=[url], daemon=True).start()
        # uvicorn shuts down, then raises the signal again; this lets the workers be closed first.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _Server(config).run([listener])


@click.command()
@with_graph
def mcp(settings: Settings) -> None:
    """Serve MCP on standard input and output."""
    from ..chat import Chat
    from ..mcp import create_server

    with Chat(settings) as opened:
        opened.serve()
        opened.wait_until_ready(_STARTING_SECONDS)
        server = create_server(opened)
        _log_turns()
        server.run("stdio")


def _check_accounts(settings: Settings) -> None:
    """Before the port is taken, or a large graph is loaded."""
    from ..access.accounts import Accounts
    from ..storage.database import Storage

    with Storage(settings.database) as storage:
        if not Accounts(storage).users():
            raise LexygenError(
                "Serving other machines needs sign-in and API tokens, and there is no account yet. "
                "Make one with `lexygen users add GRAPH NAME --steward`, and its token with "
                "`lexygen users token GRAPH NAME`."
            )


def _accounts(opened: "Chat") -> "Accounts":
    from ..access.accounts import Accounts

    return Accounts(opened.storage)


def _bound(host: str, port: int) -> socket.socket:
    """Bound now and listening later: a taken port is told at once, and nobody connects too soon."""
    # asyncio sets TCP_NODELAY only where the protocol is named.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise LexygenError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --port or --host."
        ) from error
    return listener


def _log_turns() -> None:
    log = logging.getLogger("lexygen.turns")
    log.addHandler(logging.StreamHandler(sys.stderr))
    log.setLevel(logging.INFO)
    log.propagate = False
    # Chainlit and the MCP SDK set every library to report each request, with its URL.
    logging.getLogger().setLevel(logging.WARNING)


def _favour_short_turns() -> None:
    """Keep a thread that loads a model or builds an index from holding up the others."""
    # A turn waits for the database or a worker dozens of times, and then each time for this long.
    sys.setswitchinterval(0.0005)
    # All threads stand still while the garbage collector searches what the imports made.
    gc.freeze()


def _warm_up(opened: "Chat") -> None:
    def warm_up() -> None:
        # Whatever fails here fails again in a turn, which says why.
        with suppress(LexygenError):
            opened.warm_up()

    threading.Thread(target=warm_up, daemon=True).start()


def _open_browser(url: str) -> None:
    # With no display, this would start a text browser over the log.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(url)
