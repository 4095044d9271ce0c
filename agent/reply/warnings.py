"""A warning that is known only outside the turn."""

from dataclasses import replace

from ...grammar.language.replies import replies
from ..turn_record import Turn


def with_warning(turn: Turn, key: str) -> Turn:
    """`key` is a sentence of the pack. It follows the answer, which is the first line."""
    warning = replies(turn.language).say(key)
    answer, *rest = turn.text.split("\n", 1)
    return replace(
        turn,
        text="\n".join([answer, warning, *rest]),
        warnings=[warning, *turn.warnings],
        details=replace(turn.details, notes=[warning, *turn.details.notes]),
    )
