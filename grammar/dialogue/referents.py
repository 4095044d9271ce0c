"""Whether a sentence points back at an earlier turn, and whether there is anything to point at."""

from ..composition.composer import Composer
from ..parsing.chart import Leaf
from ..parsing.scanner import Scan

# After one of these, "that" is no relative pronoun.
_BEFORE_A_PHRASE = {"prep", "of", "with", "be", "do", "request", "about"}
_SURE_COST = 0.3
_POINTING = {"anaphor", "those", "one", "their"}
_ALSO_OTHERWISE = {"article", "relative", "filler", "clitic", "cardinal", "be", "we", "prep"}


def dangling_phrase(composer: Composer, scan: Scan) -> str | None:
    """A phrase such as "that city", where neither the last turn nor the sentence has a city."""
    leaves, tokens = scan.leaves, scan.sentence.tokens
    known = [phrase.sorts for phrase, _ in composer.antecedents()]
    for word in (leaf for leaf in leaves if leaf.category == "those"):
        uses = _uses(leaves, word)
        before = {leaf.category for leaf in leaves if leaf.end == word.start}
        nouns = [k for k in leaves if k.category == "class" and k.start == word.end and not k.guess]
        is_relative = "relative" in uses and word.start and not before & _BEFORE_A_PHRASE
        if not nouns or is_relative or uses & {"article", "filler"}:
            continue
        end = max(noun.end for noun in nouns)
        # "Those cities that ..." says itself which are meant.
        if nouns[0].value.plural and end < len(tokens) and not _is_predicate(leaves, end):
            continue
        earlier = [k.value.sorts for k in leaves if k.end <= word.start and _names_things(k)]
        if not any(noun.value.sorts & sorts for noun in nouns for sorts in (*known, *earlier)):
            return scan.sentence.words(word.start, end)
    return None


def pronoun_in(scan: Scan) -> str | None:
    """The first word that can only stand for something said before."""
    for leaf in sorted(scan.leaves, key=lambda leaf: leaf.start):
        # From here on, it could stand for something in this sentence.
        if _names_things(leaf):
            return None
        if _points(scan.leaves, leaf):
            return scan.sentence.words(leaf.start, leaf.end)
    return None


def stands_alone(scan: Scan) -> bool:
    """A question about "the world" takes over no condition, unless it points back itself."""
    goes_on = any(leaf.category == "instead" and not leaf.start for leaf in scan.leaves)
    is_global = any(leaf.category == "everywhere" for leaf in scan.leaves)
    return is_global and not goes_on and not any(_points(scan.leaves, k) for k in scan.leaves)


def _points(leaves: list[Leaf], leaf: Leaf) -> bool:
    return leaf.category in _POINTING and not _uses(leaves, leaf) & _ALSO_OTHERWISE


def _uses(leaves: list[Leaf], word: Leaf) -> set[str]:
    return {leaf.category for leaf in leaves if leaf.start <= word.start and word.end <= leaf.end}


def _is_predicate(leaves: list[Leaf], position: int) -> bool:
    return any(k.start == position and k.category in ("be", "have", "do") for k in leaves)


def _names_things(leaf: Leaf) -> bool:
    """Whether it is a class word or a name, and not one that a small word merely spells."""
    return leaf.category in ("class", "name") and not leaf.guess and leaf.cost < _SURE_COST
