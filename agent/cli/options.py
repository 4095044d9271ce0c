"""The GRAPH argument and the options that shape a graph, which most commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ..config.settings import LANGUAGES, check_llm, load_settings

Command = Callable[..., None]


def _llm(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    try:
        return value if value is None else check_llm(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


_OPTIONS: dict[str, dict[str, Any]] = {
    "ontology": {
        "metavar": "FILE",
        "multiple": True,
        "help": "More RDF that describes the vocabulary. Repeatable.",
    },
    "lexicon": {
        "metavar": "PATH",
        "multiple": True,
        "help": "A lexicon file, or a folder of them. Repeatable.",
    },
    "examples": {"metavar": "PATH", "multiple": True, "help": "Question-query pairs. Repeatable."},
    "llm": {
        "metavar": "none|local|URL",
        "callback": _llm,
        "help": "No model, the embedded one (default), or an OpenAI-style base URL.",
    },
    "model": {"metavar": "NAME", "help": "Which model."},
    "lang": {
        "type": click.Choice(LANGUAGES, case_sensitive=False),
        "help": "Fix the language; otherwise it is detected each turn.",
    },
    "timeout": {
        "metavar": "SECONDS",
        "type": click.FloatRange(min=0, min_open=True),
        "help": "For one query; 30 by default.",
    },
}


def with_graph(command: Command, default: str | None = None) -> Command:
    """Add GRAPH and the shared options to a command, which then takes `Settings` first."""

    @functools.wraps(command)
    def run(graph: str, **arguments: Any) -> None:
        options = {name: arguments.pop(name) for name in _OPTIONS}
        command(load_settings(graph, **options), **arguments)

    for name, declaration in reversed(_OPTIONS.items()):
        click.option(f"--{name}", **declaration)(run)
    argument = click.argument("graph", default=default) if default else click.argument("graph")
    return argument(run)


def with_graph_or_demo(command: Command) -> Command:
    return with_graph(command, default="demo")
