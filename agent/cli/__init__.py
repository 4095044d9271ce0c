"""The `lexygen` command."""

import gc
import importlib
import io
import os
import sys

import click

from ...kg.errors import LexygenError
from ...kg.support import garbage

# A command's module is imported only when it runs, which keeps `lexygen ask` quick to start.
_COMMANDS = {
    "chat": "serve:chat",
    "ask": "ask:ask",
    "index": "describe:index",
    "view": "describe:view",
    "void": "describe:void",
    "shex": "describe:shex",
    "sample": "describe:sample",
    "lexicon": "lexicon:lexicon",
    "examples": "examples:examples",
    "eval": "evaluate:evaluate",
    "lessons": "steward:lessons",
    "failures": "steward:failures",
    "users": "users:users",
    "graphs": "graphs:graphs",
    "mcp": "serve:mcp",
    "doctor": "doctor:doctor",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f".{module}", __name__), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except LexygenError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `lexygen ... | head` should
        except OSError as error:
            place = f": {os.fsdecode(error.filename)}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{place}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexygen")
def lexygen() -> None:
    """Chat with an RDF file or a SPARQL endpoint in English, German, Italian or Spanish.

    GRAPH is an RDF file, a folder of them, an endpoint URL, a lexygen.toml, or a preset: demo,
    dbpedia.
    """


def main() -> None:
    # JSON and RDF are UTF-8, whatever the console's code page.
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    # The libraries make a great many lasting objects. Searching those for garbage, over and over
    # while they load and again at the exit, takes a quarter of a short command's time.
    gc.set_threshold(garbage.THRESHOLD)
    try:
        lexygen(prog_name="lexygen")
    finally:
        gc.freeze()
