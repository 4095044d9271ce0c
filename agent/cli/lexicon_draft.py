"""lexygen lexicon draft"""

from pathlib import Path

import click

from ...kg.errors import LexygenError
from ...kg.support.progress import say
from ..config.settings import Settings
from ..knowledge.parts import Knowledge, model_of
from .lexicon_output import check_is_new, output_option, printable, write_sheet
from .options import with_graph


@click.command()
@with_graph
@output_option
def draft(settings: Settings, output: Path | None) -> None:
    """Have a capable model write the everyday words for a graph, as a spreadsheet to review.

    The model is sent the graph's classes and properties, with sample values.
    """
    from ...exygen.drafting.conversation import draft_rows
    from ...exygen.drafting.outline import outline
    from ...grammar.lexicon.drafts import Drafts

    if settings.llm == "none" or (settings.llm == "local" and not settings.model):
        raise click.UsageError("Drafting needs a capable model. Give its address with --llm URL.")
    if output:
        check_is_new(output, ".csv", ".xlsx")
    model = model_of(settings)
    with Knowledge(settings) as knowledge:
        graph, view, names = knowledge.graph, knowledge.view, knowledge.names
        drafts = Drafts(graph, view, names)
        seen = outline(view, graph, names)
        say(f"Asking {model.name} for words. This can take some minutes.")
        drafted = draft_rows(model, seen, drafts.fault)
        for row, cause in drafted.rejected:
            click.echo(printable(f"Left out {row.get('en') or row['meaning']}: {cause}"), err=True)
        if not drafted.rows:
            raise LexygenError(f"{model.name} wrote no usable row. Try a more capable model.")
        sheet = drafts.sheet(drafted.rows, knowledge.grammar.entries)
    write_sheet(sheet, output)
    for warning in dict.fromkeys(drafted.warnings):
        click.echo(warning, err=True)
    click.echo(
        f"Rows that fit the data: {len(drafted.rows)}. Left out: {len(drafted.rejected)}."
        " Words that Lexygen knows already are not listed. A model wrote the rest, so read them"
        " before you use the sheet with --lexicon.",
        err=True,
    )
