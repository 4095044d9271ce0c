"""Telling a question for the best of each group, which a meaning cannot express.

Read as the best of all, it would get an answer that looks right and is not.
"""

from ..meaning.nodes import Ranking, split
from ..meaning.questions import Meaning
from ..meaning.trees import find
from ..parsing.sentence import Candidate, Parse

_DEGREES = ("superlative", "most", "greatest", "latest")
_DISTRIBUTIVES = ("each", "per")
_KINDS = ("class", "noun")
_LINKS = ("of", "prep", "agent")
_BEFORE_DEGREE = ("top", "number", "rank")


def asks_best_of_each(candidate: Candidate, parse: Parse) -> bool:
    meaning, leaves = candidate.table.meaning, candidate.item.leaves
    words = [leaf.category for leaf in sorted(leaves, key=lambda leaf: leaf.start)]
    if ranks_a_column(meaning):
        # "Her cheapest book" has one group only, and a rival reading that ranks within it.
        return len(meaning.columns) > 1 or any(word in _DISTRIBUTIVES for word in words)
    if candidate.table.grouped or not find(meaning.things, Ranking):
        return False
    degrees = {leaf.start for leaf in leaves if leaf.category in _DEGREES}
    if any(leaf.category == "their" and leaf.end in degrees for leaf in parse.skipped(candidate)):
        return True
    # "Each of them" reaches the parse as a plain pronoun.
    each = {k.start for k in parse.scan.leaves if (k.category, k.value) == ("anaphor", "each")}
    if degrees and any(leaf.category == "pronoun" and leaf.start in each for leaf in leaves):
        return True
    return any(
        word in _DISTRIBUTIVES and _opens_groups(words[position + 1 :])
        for position, word in enumerate(words)
    )


def ranks_a_column(meaning: Meaning) -> bool:
    """In "the publishers and their cheapest book", the query would rank all books at once."""
    return any(
        split(column.path)[1].ranking
        for column in meaning.columns
        if column.path.length and not column.function
    )


def _opens_groups(following: list[str]) -> bool:
    """Not so in "each of them", nor in "each book by the oldest author", which ranks once."""
    words = [word for word in following if word not in _BEFORE_DEGREE]
    degree = next((i for i, word in enumerate(words) if word in _DEGREES), None)
    if degree is None:
        return any(word in _KINDS for word in words)
    # In Italian and Spanish the noun stands before its degree.
    before = words[:degree][:-1] if degree and words[degree - 1] in _KINDS else words[:degree]
    return not before or before[-1] not in _LINKS
