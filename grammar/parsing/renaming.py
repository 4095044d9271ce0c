"""A correction that gives only the part of a name that changes: "Marie Curie", "no, Pierre"."""

from collections.abc import Iterator

from ...kg.names.matches import MatchKind
from ...kg.rdf.terms import Iri
from ..composition.composer import Composer
from ..costs import feature
from ..meaning.nodes import OneOf, Things
from ..meaning.trees import find
from .chart import Leaf
from .name_checks import Sentence

_BEFORE = ("instead", "number_word")
_NAMES_TRIED = 3
_WHOLE_NAME_COST = 0.2


def renamed_leaves(composer: Composer, sentence: Sentence, leaves: list[Leaf]) -> Iterator[Leaf]:
    """For a last word that names such a thing only together with the rest of the last name."""
    at, names = len(sentence.tokens) - 1, composer.world.names
    before = [leaf for leaf in leaves if leaf.end == at and leaf.category in _BEFORE]
    corrects = any(leaf.category == "instead" and not leaf.start for leaf in leaves)
    own = (leaf for leaf in leaves if leaf.start == at and leaf.category == "name")
    named = [leaf.value.sorts for leaf in own if leaf.value.links and leaf.cost < _WHOLE_NAME_COST]
    if not (composer.last and before and corrects):
        return
    start = min((leaf.start for leaf in before if leaf.category == "number_word"), default=at)
    for old in find(composer.last.meaning, Iri)[:_NAMES_TRIED]:
        entity, typed = names.entity(old.value), sentence.tokens[at].text
        if any(sorts & composer.schema.of_entity(entity.classes) for sorts in named):
            continue
        words = entity.name.split()
        tried = [" ".join([*words[:n], typed, *words[n + 1 :]]) for n in range(len(words))]
        for matches in names.exact(tried).values() if len(words) > 1 else ():
            for match in matches:
                if match.kind is MatchKind.LABEL and match.classes & entity.classes:
                    phrase = composer.world.phrase(Things((OneOf((match.term,)),)))
                    yield Leaf(start, at + 1, "name", phrase, feature("edit.part_of_last_name"))
