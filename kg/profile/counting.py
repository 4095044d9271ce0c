"""The counts and sample values of a profile, from triples in memory."""

import random
from collections import Counter, defaultdict
from collections.abc import Container
from itertools import count, permutations

import numpy as np

from ..rdf.terms import Literal
from ..rdf.triple_table import Numbers, TripleTable, distinct, plain_literal
from .partitions import UNTYPED, ClassPartition, Profile, PropertyPartition

SAMPLE_SIZE = 20
_SAMPLE_LENGTH_LIMIT = 500


def count_partitions(table: TripleTable, only: Container[str] | None = None) -> Profile:
    """With `only`, the other properties are left out."""
    kinds = _Kinds(table)
    is_subject = np.zeros(len(table.terms), bool)
    for subjects, _ in table.pairs.values():
        is_subject[subjects] = True
    profile = Profile(triples=len(table), subjects=int(is_subject.sum()))
    profile.classes = _classes(table, untyped=profile.subjects - len(table.classes))
    for predicate, (subjects, objects) in table.pairs.items():
        if only is not None and predicate not in only:
            continue
        whole = kinds.partitions(np.zeros_like(subjects), subjects, objects)
        profile.properties[predicate] = whole[0]
        rows, classes = kinds.expand(subjects)
        for class_, partition in kinds.partitions(classes, subjects[rows], objects[rows]).items():
            profile.classes[kinds.names[class_]].properties[predicate] = partition
    return profile


def sample_values(table: TripleTable, predicate: str) -> list[Literal]:
    """All values if they are few; else the commonest for one half, and any for the other."""
    objects = table.of(predicate)[1]
    values, uses = np.unique(objects[table.datatypes[1][objects] >= 0], return_counts=True)
    ranked = values[np.argsort(-uses, kind="stable")]
    common = min(SAMPLE_SIZE // 2, int((uses > 1).sum()))
    rest = range(common, len(ranked))
    drawn = random.Random(0).sample(rest, min(len(rest), SAMPLE_SIZE - common))
    literals = (plain_literal(table.terms[ranked[at]]) for at in [*range(common), *sorted(drawn)])
    return [literal for literal in literals if len(literal.value) <= _SAMPLE_LENGTH_LIMIT]


def _classes(table: TripleTable, untyped: int) -> dict[str, ClassPartition]:
    members = Counter(table.classes.values()) + Counter({(UNTYPED,): untyped})
    classes: defaultdict[str, ClassPartition] = defaultdict(ClassPartition)
    for together, entities in members.items():
        for iri in together:
            classes[iri].entities += entities
        for iri, other in permutations(together, 2):
            classes[iri].overlaps[other] = classes[iri].overlaps.get(other, 0) + entities
    return dict(sorted(classes.items()))


class _Kinds:
    """What each term is: its datatype, its classes, or untyped. Datatypes are numbered first."""

    def __init__(self, table: TripleTable) -> None:
        datatypes, datatype_of = table.datatypes
        self._datatypes = len(datatypes)
        self._terms = len(table.terms)
        numbers: defaultdict[str, int] = defaultdict(count(len(datatypes)).__next__)
        single = np.where(datatype_of < 0, numbers[UNTYPED], datatype_of)
        typed = [node for node, classes in table.classes.items() for _ in classes]
        classes = [numbers[iri] for classes in table.classes.values() for iri in classes]
        others = np.delete(np.arange(self._terms), list(table.classes))
        owners = np.concatenate([np.array(typed, np.int64), others])
        kinds = np.concatenate([np.array(classes, np.int64), single[others]])
        self._kinds = kinds[np.argsort(owners, kind="stable")]
        self._sizes = np.bincount(owners, minlength=self._terms)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self.names = [*datatypes, *numbers]

    def expand(self, terms: Numbers) -> tuple[Numbers, Numbers]:
        """A row for each kind of each term: the term's position, and the kind."""
        sizes = self._sizes[terms]
        rows = np.repeat(np.arange(len(terms)), sizes)
        within = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        return rows, self._kinds[self._starts[terms][rows] + within]

    def partitions(
        self, groups: Numbers, subjects: Numbers, objects: Numbers
    ) -> dict[int, PropertyPartition]:
        """The counts of one predicate's triples, for each group that they are put in."""
        triples = _tally(groups)
        by_subject = _tally(distinct(groups * self._terms + subjects) // self._terms)
        by_object = _tally(distinct(groups * self._terms + objects) // self._terms)
        partitions = {
            g: PropertyPartition(triples[g], by_subject[g], by_object[g]) for g in triples
        }
        rows, kinds = self.expand(objects)
        for key, number in _tally(groups[rows] * len(self.names) + kinds).items():
            group, kind = divmod(key, len(self.names))
            partition = partitions[group]
            counts = partition.datatypes if kind < self._datatypes else partition.object_classes
            counts[self.names[kind]] = number
        return partitions


def _tally(numbers: Numbers) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
