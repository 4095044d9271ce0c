"""What one turn hands to the next, as plain JSON."""

from dataclasses import replace

from ...kg.rdf.terms import Iri
from ...kg.stores.graph import Result
from ..composition.phrases import Table
from ..composition.world import World
from ..meaning.nodes import Among, OneOf, Ranking, Things
from ..meaning.paths import SELF
from ..meaning.questions import About, Rows
from ..meaning.storage import from_json, to_json
from ..ranking.choosing import Choice
from ..understanding import Context

_ROWS_KEPT = 200
_CHOICES_KEPT = 20


def stored(table: Table) -> Context:
    return {"meaning": to_json(table.meaning)}


def last_table(world: World, context: Context) -> Table | None:
    if not context.get("meaning"):
        return None
    m = from_json(context["meaning"])
    # Version 0.1 kept this beside the tree.
    if context.get("describes"):
        m = About(m.things)
    if isinstance(m.things.only, Among):
        m = replace(m, things=m.things.only.things)
    if isinstance(m, Rows) and m.limit and len(m.order) == 1 and not m.things.ranking:
        # From here on, "they" are the first few, whatever is done with them.
        first_few = Ranking(m.order[0].column, m.order[0].descending, m.limit)
        m = replace(m, things=m.things.ranked(first_few), limit=None)
    head = world.phrase(m.things)
    for column in (column for column in m.columns if column.path != SELF):
        head = replace(head, sorts=head.sorts & world.schema.domain(column.path) or head.sorts)
    return Table.of(m, head)


def table_to_build_on(world: World, context: Context) -> Table | None:
    """While choices are open, a follow-up goes on from the first, and not from an older turn."""
    return last_table(world, next(iter(context.get("pending") or ()), context))


def after_declining(context: Context) -> Context:
    return {**context, "unanswered": True}


def after_reading(context: Context, language: str, choice: Choice) -> Context:
    chosen = [*context.get("chosen", []), *filter(None, [choice.entity])][-_CHOICES_KEPT:]
    picks = context.get("picks", [])
    return {"language": language, "chosen": chosen, "picks": picks, **stored(choice.table)}


def pointing_at(context: Context, language: str, text: str, iri: str) -> Context:
    """A context in which `text` asks about this very thing, whoever else bears its name."""
    about = to_json(About(Things((OneOf((Iri(iri),)),))))
    pending = [{"text": text, "entity": iri, "meaning": about}]
    return {**context, "language": language, "pending": pending}


def after_result(context: Context, result: Result, has_tree: bool) -> Context:
    """A query with no tree is known to the next turn by the entities that it found."""
    columns = zip(*result.rows()[: _ROWS_KEPT + 1], strict=True)
    entities = next((c for c in columns if any(isinstance(cell, Iri) for cell in c)), ())
    rows = list(dict.fromkeys(cell for cell in entities if isinstance(cell, Iri)))
    kept = {**context, "rows": [row.value for row in rows[:_ROWS_KEPT]], "pending": []}
    kept.pop("unanswered", None)
    if not has_tree:
        whole = rows and len(result.bindings) <= _ROWS_KEPT
        kept["meaning"] = to_json(Rows(Things((OneOf(tuple(rows)),)))) if whole else None
        kept.pop("describes", None)
    return kept
