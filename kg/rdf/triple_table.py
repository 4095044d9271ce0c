"""A graph in memory as arrays of numbers, from which the profile and the names are worked out."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pyoxigraph as ox
from numpy.typing import NDArray

from .terms import RDF_TYPE, XSD, Literal, is_valid_iri

Numbers = NDArray[np.int64]
_NONE: Numbers = np.zeros(0, np.int64)
_NUMBERS: dict[str, Callable[[str], object]] = {
    XSD + "integer": int,
    XSD + "decimal": Decimal,
    XSD + "double": float,
    XSD + "float": float,
}


class TripleTable:
    """Each term has a number. The graphs of a dataset are merged, and a triple counts once."""

    def __init__(self, triples: Iterable[ox.Quad | ox.Triple]) -> None:
        numbers: defaultdict[Any, int] = defaultdict(count().__next__)
        flat = array("i")
        add = flat.append
        for triple in triples:
            add(numbers[triple.predicate])
            add(numbers[triple.subject])
            add(numbers[triple.object])
        self._numbers = numbers
        self.terms: list[Any] = list(numbers)
        # For each predicate its subjects and objects, sorted by subject.
        self.pairs = self._by_predicate(
            self._merged()[np.frombuffer(flat, np.int32).reshape(-1, 3)]
        )

    def _merged(self) -> NDArray[np.int32]:
        """For each term the first of equal value: to a store, 1.5 and 1.50 are one number."""
        merged = np.arange(len(self.terms), dtype=np.int32)
        datatypes, datatype_of = self.datatypes
        for position, datatype in enumerate(datatypes):
            if (read := _NUMBERS.get(datatype)) is None:
                continue
            first: dict[object, int] = {}
            for number in np.flatnonzero(datatype_of == position).tolist():
                text = self.terms[number].value
                # Python would read these as numbers; to a store they are ill-formed, and distinct.
                if "_" in text or text != text.strip() or not text.isascii():
                    continue
                try:
                    same = first.setdefault(read(text), number)
                except (ValueError, ArithmeticError, TypeError):
                    continue
                if same != number:
                    merged[number] = same
        return merged

    def _by_predicate(self, rows: NDArray[np.int32]) -> dict[str, tuple[Numbers, Numbers]]:
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        predicates, starts = np.unique(rows[:, 0], return_index=True)
        size = len(self.terms)
        pairs = {}
        for predicate, part in zip(predicates, np.split(rows, starts[1:]), strict=False):
            keys = distinct(part[:, 1].astype(np.int64) * size + part[:, 2])
            pairs[self.terms[predicate].value] = (keys // size, keys % size)
        return dict(sorted(pairs.items()))

    def __len__(self) -> int:
        return sum(len(subjects) for subjects, _ in self.pairs.values())

    def number(self, term: str | ox.NamedNode | ox.Literal) -> int | None:
        """A plain string stands for an IRI."""
        try:
            return self._numbers.get(ox.NamedNode(term) if isinstance(term, str) else term)
        except ValueError:
            return None

    def extended(
        self, terms: Sequence[Any], pairs: Mapping[str, tuple[Numbers, Numbers]]
    ) -> "TripleTable":
        """A copy with more terms, which `number` does not find, and other pairs for predicates."""
        table = copy(self)
        table.terms, table.pairs = [*self.terms, *terms], self.pairs | dict(pairs)
        numbered = enumerate(terms, len(self.terms))
        table.iris = self.iris | {n: t.value for n, t in numbered if type(t) is ox.NamedNode}
        own = [term.datatype.value if type(term) is ox.Literal else None for term in terms]
        datatypes = list(dict.fromkeys([*self.datatypes[0], *filter(None, own)]))
        positions = np.array([datatypes.index(iri) if iri else -1 for iri in own], np.int64)
        table.datatypes = datatypes, np.concatenate([self.datatypes[1], positions])
        if RDF_TYPE in pairs:
            vars(table).pop("classes", None)
        return table

    def of(self, predicate: str) -> tuple[Numbers, Numbers]:
        return self.pairs.get(predicate, (_NONE, _NONE))

    def values(self, predicate: str) -> Iterator[tuple[int, Any]]:
        """Each subject's number, with the object itself."""
        subjects, objects = self.of(predicate)
        return zip(subjects.tolist(), map(self.terms.__getitem__, objects.tolist()), strict=True)

    def first_literal(self, node: int, predicate: str) -> Literal | None:
        subjects, objects = self.of(predicate)
        at = np.searchsorted(subjects, node)
        term = self.terms[objects[at]] if at < len(subjects) and subjects[at] == node else None
        return plain_literal(term) if type(term) is ox.Literal else None

    @cached_property
    def iris(self) -> dict[int, str]:
        return {n: term.value for n, term in enumerate(self.terms) if type(term) is ox.NamedNode}

    @cached_property
    def bad_iris(self) -> dict[int, str]:
        return {number: iri for number, iri in self.iris.items() if not is_valid_iri(iri)}

    @cached_property
    def datatypes(self) -> tuple[list[str], Numbers]:
        """The datatypes, and for each term the position of its own; -1 if it is no literal."""
        found: defaultdict[ox.NamedNode, int] = defaultdict(count().__next__)
        positions = [found[t.datatype] if type(t) is ox.Literal else -1 for t in self.terms]
        return [datatype.value for datatype in found], np.array(positions, np.int64)

    @cached_property
    def classes(self) -> dict[int, tuple[str, ...]]:
        """The named classes of each node that has any."""
        iris = self.iris
        classes: dict[int, tuple[str, ...]] = {}
        subjects, objects = self.of(RDF_TYPE)
        for node, class_ in zip(subjects.tolist(), objects.tolist(), strict=True):
            if class_ in iris:
                classes[node] = (*classes.get(node, ()), iris[class_])
        return classes

    def degrees(self) -> list[int]:
        """For each term, the triples that it is the subject or the object of."""
        ends = np.concatenate([_NONE, *(end for pair in self.pairs.values() for end in pair)])
        degrees: list[int] = np.bincount(ends, minlength=len(self.terms)).tolist()
        return degrees


def distinct(numbers: Numbers) -> Numbers:
    """Sorted. Several times as fast as np.unique, which hashes."""
    numbers = np.sort(numbers)
    return np.compress(np.diff(numbers, prepend=-1) != 0, numbers)


def plain_literal(literal: ox.Literal) -> Literal:
    if literal.language:
        return Literal(literal.value, None, literal.language)
    datatype = literal.datatype.value
    return Literal(literal.value, None if datatype == XSD + "string" else datatype)


def stored_literal(literal: Literal) -> ox.Literal:
    if literal.language:
        return ox.Literal(literal.value, language=literal.language)
    return ox.Literal(literal.value, datatype=ox.NamedNode(literal.datatype or XSD + "string"))
