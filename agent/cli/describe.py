"""`lexygen index`, `view`, `void`, `shex` and `sample`."""

from collections.abc import Callable
from typing import Any

import click

from ...exygen.profiling.sampling import STRATEGIES, Sampling
from ...exygen.profiling.sampling import sample as draw_sample
from ...kg.profile.partitions import Profile
from ...kg.view.outline import outline, summary
from ..config.home import cache_folder
from ..config.settings import LANGUAGES, Settings
from .options import Command, with_graph

_SHARE = click.FloatRange(0, 1, min_open=True)
_COUNT = click.IntRange(1)


@click.command()
@with_graph
def index(settings: Settings) -> None:
    """Prepare everything now, not at first need. An endpoint is read again."""
    from ..knowledge.parts import Knowledge

    with Knowledge(settings, refresh=True) as knowledge:
        knowledge.open()
        profile = knowledge.profile
        sizes = profile.triples, len(profile.classes), len(profile.properties)
        click.echo("Graph: {:,} triples, {:,} classes, {:,} properties.".format(*sizes), err=True)
        click.echo(f"View: {summary(knowledge.prepared.view)}", err=True)
        for language in [settings.lang] if settings.lang else LANGUAGES:
            entries = knowledge.grammar.entries(language)
            click.echo(f"Lexicon, {language}: {len(entries):,} entries.", err=True)
        knowledge.embed_terms()
        if knowledge.uses_model:
            knowledge.model_route.prepare()
            click.echo("Retrieval indexes: ready.", err=True)
            model = knowledge.model_route.model
            # Asking its size downloads an embedded model.
            _ = model.context_size
            click.echo(f"Model: {model.check()}.", err=True)


@click.command()
@with_graph
def view(settings: Settings) -> None:
    """Print the graph as Lexygen sees it: plain classes and properties, and their definitions."""
    from ..knowledge.parts import Knowledge

    with Knowledge(settings) as knowledge:
        click.echo(outline(knowledge.prepared.view, settings.lang or LANGUAGES[0]))


@click.command()
@with_graph
def void(settings: Settings) -> None:
    """Print the graph's VoID description, in Turtle."""
    from ...exygen.profiling.void import write_void

    click.echo(write_void(_profile(settings)).rstrip("\n"))


@click.command()
@with_graph
def shex(settings: Settings) -> None:
    """Print a ShEx shape for each class."""
    from ...exygen.profiling.shex import write_shex

    click.echo(write_shex(_profile(settings)).rstrip("\n"))


def _option(name: str, type: Any, help: str) -> Callable[[Command], Command]:
    default = getattr(Sampling, name)
    return click.option(f"--{name}", type=type, default=default, show_default=True, help=help)


@click.command()
@with_graph
@_option("strategy", click.Choice(STRATEGIES), "How the walks choose their next nodes.")
@_option("nodes", _COUNT, "How many nodes the walks start from.")
@_option("hops", _COUNT, "How far they go.")
@_option("keep", _SHARE, "The share of neighbours that a walk keeps.")
@_option("degree", _COUNT, "The degree that tells high from low.")
@_option("threshold", _SHARE, "For the strategy similarity.")
@_option("target", _SHARE, "The coverage at which the strategy coverage ends.")
@_option("seed", click.INT, "The same seed gives the same sample.")
def sample(settings: Settings, **options: Any) -> None:
    """Print a sample of the graph as N-Triples.

    Its coverage goes to standard error.
    """
    from ..knowledge.parts import Knowledge

    with Knowledge(settings) as knowledge:
        drawn = draw_sample(
            knowledge.graph, knowledge.profile, Sampling(**options), knowledge.embedder
        )
    click.echo(drawn.ntriples(), nl=False)
    click.echo(drawn.summary(), err=True)


def _profile(settings: Settings) -> Profile:
    from ...exygen.profiling import profile_of
    from ..knowledge.parts import graph_options, graph_source

    profile = profile_of(graph_source(settings), cache_folder(), graph_options(settings))
    if profile.sampled:
        click.echo("The graph is too large to count in time: this describes a sample.", err=True)
    return profile
