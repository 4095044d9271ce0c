"""lexygen examples"""

import sys

import click

from ...kg.errors import EndpointError, LexygenError, QueryError
from ...kg.pairs.loading import write_pairs
from ...kg.sparql.prefixes import declare_prefixes
from ...kg.support.progress import progress
from ..config.settings import LANGUAGES, Settings
from ..knowledge.parts import Knowledge
from .options import with_graph


@click.group()
def examples() -> None:
    """Show, check or generate question-query pairs."""


@examples.command()
@with_graph
def show(settings: Settings) -> None:
    """Print the given pairs, and those that an endpoint publishes, as JSON Lines."""
    with Knowledge(settings) as knowledge:
        write_pairs(knowledge.pairs, sys.stdout)


@examples.command()
@with_graph
def check(settings: Settings) -> None:
    """Run each pair's query, and list those that fail or find nothing."""
    with Knowledge(settings) as knowledge:
        if not knowledge.pairs:
            raise LexygenError("There are no pairs to check. Pass some with --examples.")
        failed = empty = 0
        for pair in progress(knowledge.pairs, "Checking", "pairs"):
            sparql = declare_prefixes(pair.sparql, knowledge.profile.prefixes)
            try:
                result = knowledge.graph.query(sparql, row_limit=1)
            except EndpointError:
                raise
            except QueryError as error:
                failed += 1
                click.echo(f"{pair.question}\t{error}")
                continue
            if result.boolean is None and not result.bindings:
                empty += 1
                click.echo(f"{pair.question}\tThe query finds nothing.")
        total = len(knowledge.pairs)
    if failed:
        raise LexygenError(f"The queries of {failed} of {total} pairs fail. Mend or remove them.")
    click.echo(f"All {total} queries run; {empty} find nothing.", err=True)


@examples.command()
@with_graph
@click.option("--count", default=200, type=click.IntRange(1, 100_000), show_default=True)
@click.option("--seed", default=0, show_default=True)
def generate(settings: Settings, count: int, seed: int) -> None:
    """Print synthetic pairs as JSON Lines: in all four languages, or in that of --lang."""
    with Knowledge(settings) as knowledge:
        languages = (settings.lang,) if settings.lang else LANGUAGES
        pairs = knowledge.grammar.synthetic_pairs(count, languages, seed)
    write_pairs(pairs, sys.stdout)
    if len(pairs) < count:
        click.echo(f"The graph gave only {len(pairs)} pairs that find something.", err=True)
