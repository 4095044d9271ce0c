"""Building the index of names from a graph's triples."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import closing
from itertools import chain
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyoxigraph as ox

from ..profile.partitions import UNTYPED, Profile
from ..profile.standard_terms import (
    ALTERNATIVE_LABELS,
    LABELS,
    SCHEMA_CLASSES,
    TEXT_DATATYPES,
    label_properties,
    text_properties,
)
from ..rdf.local_names import is_opaque, readable_name
from ..rdf.terms import OWL, RDF_TYPE, XSD, local_name
from ..rdf.triple_table import TripleTable, plain_literal
from ..support.folding import fold
from ..support.progress import progress
from ..view.view import View
from ..view.vocabulary import code_lists, has_role, words_for
from .blank_nodes import blank_iri, is_blank
from .forms import (
    LONGEST_CODE,
    NAMING,
    acronyms,
    code_key,
    is_code,
    is_row_label,
    is_text_value,
    spelling_buckets,
    unqualified,
    without_code,
)
from .index import ACRONYM_MARK
from .matches import MatchKind

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA temp_store = MEMORY;
CREATE TABLE class_sets (id INTEGER PRIMARY KEY, classes);
CREATE TABLE nodes (id INTEGER PRIMARY KEY, iri, class_set, prominence, labels);
-- In order of prominence, so that every search meets the prominent ones first and can stop early.
CREATE TABLE names (
    id INTEGER PRIMARY KEY, prominence, key, kind, text, node, property, datatype, language
);
CREATE VIRTUAL TABLE search USING fts5(
    words, content='', detail=none, columnsize=0, tokenize=ascii
);
CREATE TABLE spellings (bucket PRIMARY KEY, words);
"""
_Row = tuple[int, str, str, str, int | None, str | None, str | None, str | None]
_LABEL, _ALIAS, _VALUE = MatchKind.LABEL.value, MatchKind.ALIAS.value, MatchKind.VALUE.value


def build_name_index(
    path: Path,
    table: TripleTable,
    ontology: TripleTable,
    profile: Profile,
    typed_strings: Set[tuple[str, str]] = frozenset(),
) -> None:
    """`typed_strings`: the properties and values that the store finds only as xsd:string."""
    names = _Collection(table, ontology, profile)
    found = progress(chain(names.entities(), names.values(typed_strings)), "Finding names", "names")
    rows = sorted(found, key=itemgetter(0), reverse=True)
    class_sets = {classes: n for n, classes in enumerate({(), *table.classes.values()})}
    nodes = (
        (node, iri, class_sets[table.classes.get(node, ())], names.degrees[node], names.shown(node))
        for node, iri in names.iris.items()
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_TABLES)
        insert = database.executemany
        insert(
            "INSERT INTO class_sets VALUES (?, ?)",
            ((n, json.dumps(c)) for c, n in class_sets.items()),
        )
        insert("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)", nodes)
        insert("INSERT INTO names VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        words = map(_words, progress(rows, "Indexing names", "names"))
        insert("INSERT INTO search (rowid, words) VALUES (?, ?)", enumerate(words, 1))
        insert("INSERT INTO spellings VALUES (?, ?)", _spellings(rows))
        database.execute("INSERT INTO search (search) VALUES ('optimize')")
        database.execute("CREATE INDEX names_by_key ON names (key)")
        database.execute("CREATE INDEX nodes_by_iri ON nodes (iri)")


def _words(row: _Row) -> str:
    key, text = row[1], row[3]
    if " " not in key:
        return key
    return f" {ACRONYM_MARK}".join([key, *acronyms(text)])


def _spellings(rows: list[_Row]) -> Iterator[tuple[str, str]]:
    buckets = defaultdict(list)
    for word in dict.fromkeys(word for row in rows for word in row[1].split()):
        if len(word) > 2 and word.isalpha():
            for bucket in spelling_buckets(word, len(word)):
                buckets[bucket].append(word)
    return ((bucket, " ".join(words)) for bucket, words in buckets.items())


class _Collection:
    """Every name of every node, and every text value."""

    def __init__(self, table: TripleTable, ontology: TripleTable, profile: Profile) -> None:
        self._table, self._ontology, self._profile = table, ontology, View.of(profile)
        self.degrees = table.degrees()
        self._schema = self._schema_nodes()
        self._names: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._shown: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._languages: defaultdict[tuple[int, str], str] = defaultdict(str)
        by_properties = list(self._by_naming_properties())
        named = {node for node, _ in by_properties}
        for property_ in dict.fromkeys([*LABELS, *label_properties(profile)]):
            for node, label in self._literals(property_):
                if not (node in named and is_row_label(label.value)):
                    self._add_label(node, label.value, label.language or "")
        labelled = set(self._shown)
        for node, name in by_properties:
            if node not in labelled:
                self._add_label(node, name, NAMING)
        for property_ in ALTERNATIVE_LABELS:
            # A derived alias, such as a related synonym, yields to another thing's own name.
            is_derived = property_ in self._profile.definitions
            taken = (
                {text for names in self._shown.values() for text in names.values()}
                if is_derived
                else ()
            )
            for node, label in self._literals(property_):
                if label.value not in taken:
                    self._names[node].setdefault(label.value, _ALIAS)
        self._add_published_names()
        self.iris = table.iris | self._named_blank_nodes()

    def _named_blank_nodes(self) -> dict[int, str]:
        """An IRI to stand for each. Blank nodes of one name are one thing to a question."""
        table, view = self._table, self._profile
        found: dict[str, int] = {}
        for node in sorted(self._shown.keys() - table.iris.keys() - self._schema):
            classes = table.classes.get(node, ())
            if classes and not any(map(view.is_shown, classes)):
                continue
            namings = [view.classes[c].naming for c in classes or (UNTYPED,) if c in view.classes]
            for naming in [*((label,) for label in label_properties(view)), *filter(None, namings)]:
                name = {prop: table.first_literal(node, prop) for prop in naming}
                if all(name.values()):
                    found.setdefault(blank_iri({p: v for p, v in name.items() if v}), node)
                    break
        return {node: iri for iri, node in found.items()}

    def _add_published_names(self) -> None:
        """For the members of code lists that a graph uses without describing them."""
        is_listed = code_lists().match
        for node, iri in self._table.iris.items():
            for word in words_for(iri) if is_listed(iri) else ():
                self._shown[node].setdefault(word.language or "", word.value)
                self._names[node].setdefault(word.value, _LABEL)

    def _schema_nodes(self) -> set[int]:
        """The nodes that no question names: terms of the schema, and the view's plumbing."""
        table, view = self._table, self._profile
        iris = {*view.classes, *view.properties, *view.descriptions}
        nodes = {number for number, iri in table.iris.items() if iri in iris}
        nodes.update(table.of(RDF_TYPE)[1].tolist())
        derived = view.definitions.keys()
        for node, classes in table.classes.items():
            if not SCHEMA_CLASSES.isdisjoint(classes) or view.plumbing.issuperset(classes):
                nodes.add(node)
            elif node in nodes and not derived.isdisjoint(classes):
                nodes.remove(node)
        # An item or a thesaurus's term is a thing, even where the view makes a class of it.
        made = (
            iri
            for iri, it in view.definitions.items()
            if it.value == iri and it.routes[0].hops[-1].property != RDF_TYPE
        )
        groups = (table.of(prop)[1].tolist() for prop in view.properties if has_role(prop, "group"))
        return nodes.difference(map(table.number, made), *groups)

    def _literals(self, property_: str) -> Iterator[tuple[int, ox.Literal]]:
        for node, value in self._table.values(property_):
            if type(value) is ox.Literal:
                yield node, value
        for subject, value in self._ontology.values(property_):
            same = self._table.number(self._ontology.iris.get(subject, ""))
            if same is not None and type(value) is ox.Literal:
                yield same, value

    def _add_label(self, node: int, text: str, tag: str) -> None:
        if text := text.strip():
            self._names[node][text] = _LABEL
            self._shown[node].setdefault(tag.lower(), text)
            if tag:
                self._languages[node, text] += f" {tag[:2].lower()}"

    def _by_naming_properties(self) -> Iterator[tuple[int, str]]:
        classes_by_naming = defaultdict(set)
        for iri, partition in self._profile.classes.items():
            if partition.naming:
                classes_by_naming[partition.naming].add(iri)
        for naming, classes in classes_by_naming.items():
            parts: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
            for property_ in naming:
                for node, value in self._literals(property_):
                    if not classes.isdisjoint(self._table.classes.get(node, (UNTYPED,))):
                        parts[node].setdefault(property_, []).append(value.value.strip())
            for node, found in parts.items():
                if len(naming) == 1:
                    yield from ((node, name) for name in found[naming[0]])
                else:
                    yield node, " ".join(values[0] for values in found.values())

    def shown(self, node: int) -> str:
        return json.dumps(self._shown[node]) if node in self._shown else "{}"

    def entities(self) -> Iterator[_Row]:
        coded = {n for prop in self._profile.codes for n in self._table.of(prop)[0].tolist()}
        for node, iri in self.iris.items():
            if node in self._schema or node in self._table.bad_iris:
                continue
            names = self._names.get(node, {})
            shown, typed = self._shown.get(node, {}), node in self._table.classes
            # Local names are mostly English, so they fill in for a missing English label too.
            if shown.keys().isdisjoint(("en", "", NAMING)) and not (
                is_opaque(iri) or is_blank(iri)
            ):
                names.setdefault(readable_name(iri), _ALIAS if shown or not typed else _LABEL)
            elif not shown and typed and is_code(local_name(iri)):
                names[readable_name(iri)] = _LABEL
            forms: dict[str, tuple[str, str]] = {}
            for text, kind in names.items():
                forms.setdefault(fold(text), (kind, text))
            for text in names:
                if short := (node in coded and without_code(text)) or unqualified(text):
                    forms.setdefault(fold(short), (_ALIAS, text))
            for key, form in list(forms.items()):
                forms.setdefault(code_key(key), form)
            for key, (kind, text) in forms.items():
                if key:
                    languages = self._languages.get((node, text))
                    yield self.degrees[node], key, kind, text, node, None, None, languages

    def values(self, typed_strings: Set[tuple[str, str]]) -> Iterator[_Row]:
        datatypes, datatype_of = self._table.datatypes
        text_types = [n for n, datatype in enumerate(datatypes) if datatype in TEXT_DATATYPES]
        is_value = np.isin(datatype_of, text_types)
        is_thing = np.ones(len(self._table.terms), bool)
        is_thing[list(self._schema)] = False
        view = self._profile
        for property_ in text_properties(view):
            if property_ in view.plumbing or property_.startswith(OWL):
                continue
            subjects, objects = self._table.of(property_)
            kept = objects[is_value[objects] & is_thing[subjects]]
            if property_ in view.definitions or property_ in view.bookkeeping | view.redundant:
                # A title or a synonym that is its owner's name finds the owner itself.
                rows = zip(subjects.tolist(), objects.tolist(), strict=True)
                terms, names = self._table.terms, self._names
                own = [value for node, value in rows if terms[value].value in names.get(node, ())]
                kept = kept[~np.isin(kept, own)]
            numbers, uses = np.unique(kept, return_counts=True)
            for number, count in zip(numbers.tolist(), uses.tolist(), strict=True):
                value = plain_literal(self._table.terms[number])
                is_coded = property_ in view.codes and len(value.value) <= LONGEST_CODE
                if (is_coded or is_text_value(value.value)) and (key := fold(value.value)):
                    text, datatype, language = value.value, value.datatype, value.language
                    if (property_, text) in typed_strings and not language:
                        datatype = XSD + "string"
                    yield count, key, _VALUE, text, None, property_, datatype, language
