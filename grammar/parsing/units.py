"""Units of measure, which are such only where a quantity is spoken of."""

from collections.abc import Iterator

from ..language.concepts import concept_index, is_kind
from ..language.pack import Pack
from .chart import Leaf
from .name_checks import Sentence

_MAX_WORDS = 3
_SIGNS = ("€", "$", "£")


def unit_leaves(sentence: Sentence, pack: Pack) -> Iterator[Leaf]:
    """A unit after a number, "how many", "per", "millions of" or "in"; a sign before a number."""
    index, tokens = concept_index(pack.language), sentence.tokens

    def ends_with(position: int, category: str) -> bool:
        starts = range(max(0, position - 2), position)
        return any(pack.value(sentence.key(s, position), category) is not None for s in starts)

    for start in range(1, len(tokens)):
        before = tokens[start - 1]
        counted = before.text.lstrip("-−+")[:1].isdigit() or any(
            ends_with(start, category)
            for category in ("magnitude", "cardinal", "half", "how_many", "per")
        )
        counted = counted or (tokens[start].text in _SIGNS and start + 1 < len(tokens))
        introduced = pack.value(before.key, "prep") == pack.locative or (
            ends_with(start, "of") and ends_with(start - 1, "magnitude")
        )
        for end in range(start + 1, min(len(tokens), start + _MAX_WORDS) + 1):
            if tokens[end - 1].key and (
                counted or (introduced and not all(sentence.known[start:end]))
            ):
                found = index.evoked(sentence.words(start, end)) or index.evoked(
                    sentence.key(start, end)
                )
                for evoked in found:
                    if is_kind(evoked.concept, "unit"):
                        yield Leaf(start - (not counted), end, "unit", evoked.concept)


def amounts_asked(leaves: list[Leaf]) -> Iterator[Leaf]:
    """ "How many metres" is "how much", in metres."""
    units = {leaf.start for leaf in leaves if leaf.category == "unit"}
    for word in (k for k in leaves if k.category == "how_many" and k.end in units):
        yield Leaf(word.start, word.end, "how_much", "")
        yield Leaf(word.start, word.end, "wh", "amount")
