"""Which induced entries an export offers for correction."""

from collections.abc import Iterable

from ..language.concepts import concept_index
from ..language.entry import Entry
from ..meaning.paths import SELF

_OWN_NAME = 0.1
_SURE = 0.29


def worth_correcting(entries: Iterable[Entry]) -> list[Entry]:
    """The written entries, then the sure induced ones, those of one term together.

    An export is read back as written, which would put a loose word on a par with a term's own name.
    """
    listed = list(entries)
    written = [entry for entry in listed if entry.source]
    taken = {(entry.language, entry.frame, entry.word.lemma) for entry in written}
    induced = [
        entry
        for entry in listed
        if _is_sure(entry) and (entry.language, entry.frame, entry.word.lemma) not in taken
    ]
    return written + sorted(induced, key=_place)


def _is_sure(entry: Entry) -> bool:
    """Compounds are left out, since induction makes each in every possible spelling."""
    if entry.source or entry.sense.relation == SELF:
        return False
    is_listed = concept_index(entry.language).has_lemma(entry.word.lemma.replace("|", ""))
    return entry.doubt < _OWN_NAME or (entry.doubt <= _SURE and is_listed)


def _place(entry: Entry) -> tuple[object, ...]:
    sense = entry.sense
    steps = [step.property for step in sense.relation.steps]
    return entry.language, steps, sense.start_classes, entry.doubt
