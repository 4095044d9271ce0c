"""All the levels of a hierarchy, or its direct links only."""

from ..meaning.paths import SELF, Path, Repeat, Step, chain, either, repeated
from ..meaning.trees import find
from .composer import Composer
from .edits import last_question, substituted
from .phrases import Made, Table
from .registry import action


def at_levels(c: Composer, table: Table, levels: str) -> Table | None:
    """The table with its first link between things of one kind taken at these levels.

    `levels` is all, direct or indirect. None if the question has no such link.
    """
    for path in find(table.meaning, Path):
        step = next((step for step in path.steps if _nests(c, step)), None)
        if step is None:
            continue
        once = _direct(path)
        again = repeated(Path.of(step))
        taken = {"direct": Path.of(step), "all": again, "indirect": chain(Path.of(step), again)}
        ways = (
            chain(SELF, *(taken[levels] if leg == step else Path.of(leg) for leg in legs))
            for legs in once.sequences
        )
        return table if (new := either(ways)) == path else substituted(c, table, path, new)
    return None


def _nests(c: Composer, step: Step) -> bool:
    path = Path.of(step)
    return bool(c.schema.domain(path) & c.schema.range(path) & c.schema.nodes)


def _direct(path: Path) -> Path:
    return either(
        chain(SELF, *(leg.path if isinstance(leg, Repeat) else Path.of(leg) for leg in legs))
        for legs in path.sequences
        if legs
    )


@action
def new_levels(c: Composer, levels: str) -> Made:
    """And indirectly? Only the direct ones."""
    for last in last_question(c):
        if table := at_levels(c, last, levels):
            yield table, 0.0
