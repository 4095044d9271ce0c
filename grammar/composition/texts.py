"""Tests of what a text holds."""

from ..costs import feature
from ..meaning.nodes import AnyOf, Contains, Position, Related, Things, Value
from ..meaning.paths import SELF
from .attributes import columns_for
from .composer import Composer
from .constraints import reaching
from .links import negate
from .phrases import Attribute, Made, Modifier, Phrase, Phrases
from .registry import action


@action
def texts(c: Composer, last: str, first: tuple[str, ...] = ()) -> Made:
    yield (*first, last), 0.0


@action
def containing(
    c: Composer,
    text: str | tuple[str, ...],
    position: str = "anywhere",
    attribute: Attribute | None = None,
    negated: str = "",
) -> Made:
    """Of several texts, any one will do."""
    pieces = (text,) if isinstance(text, str) else text
    tests = tuple(Things((Contains(piece, Position(position)),)) for piece in pieces)
    modifier = Modifier(_contain, (Things((AnyOf(tests),)) if tests[1:] else tests[0], attribute))
    yield Modifier(negate, (modifier,)) if negated else modifier, 0.0


def _contain(c: Composer, head: Phrase, test: Things, attribute: Attribute | None) -> Phrases:
    if attribute:
        for column, sorts, cost in columns_for(c, attribute, head):
            if column.path == SELF:
                yield from _contain(c, head, test, None)
            elif sorts & c.schema.texts and isinstance(column, Value):
                yield c.add(head, reaching(column, test)), cost
    elif not head.sorts & c.schema.nodes:
        yield c.add(head, test), 0.0
    elif naming := c.world.paths.naming(head.sorts):
        yield c.add(head, Related(naming, test)), feature("modifier.text_of_name")
