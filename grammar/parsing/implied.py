"""Words for what a graph may not state, but that follows from what it does: an age, a density."""

from collections.abc import Iterator

from ..composition.arithmetic import derive
from ..composition.composer import Composer
from ..composition.phrases import Phrase
from ..language.concepts import concept_index
from ..language.vocabulary import derivations
from ..meaning.nodes import ANYTHING
from .chart import Leaf
from .name_checks import Sentence

_MAX_WORDS = 3


def implied_leaves(c: Composer, sentence: Sentence) -> Iterator[Leaf]:
    index, length = concept_index(c.words.pack.language), len(sentence.tokens)
    anything = Phrase(ANYTHING, c.schema.nodes)
    for start in (at for at in range(length) if not sentence.functional[at]):
        for end in range(start + 1, min(length, start + _MAX_WORDS) + 1):
            evoked = index.evoked(sentence.words(start, end))
            for concept in {e.concept for e in evoked if e.field == "nouns" and not e.weak}:
                if concept == "age" and c.schema.times:
                    yield Leaf(start, end, "age", None)
                elif concept in derivations() and any(derive(c, anything, concept)):
                    yield Leaf(start, end, "derived", concept)
