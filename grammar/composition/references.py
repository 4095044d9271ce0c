"""Phrases that stand for something of the last turn, without a pronoun."""

from ..costs import feature
from ..meaning.nodes import Aggregate, Summary
from ..meaning.questions import Totals
from .attributes import is_single
from .composer import Composer
from .phrases import Made, Phrase
from .registry import action


@action
def the_same(c: Composer, head: Phrase) -> Made:
    """In "the capital of the country", the country is the one that was just spoken of."""
    if head.is_bare and not head.plural:
        for position, (phrase, cost) in enumerate(c.antecedents()):
            was_one = (not position and len(c.rows) == 1) or is_single(c, phrase.closed)
            if phrase.sorts & head.sorts and was_one:
                yield phrase, cost + feature("pronoun.definite_noun")


@action
def that_figure(c: Composer) -> Made:
    """In "more than that", the figure that was the last answer."""
    match c.last and c.last.meaning:
        case Totals(things, (Aggregate() as figure,)):
            yield Summary(things, figure), 0.0
