"""A lexicon's calculations as properties of the view."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...kg.profile.partitions import Description, Profile, PropertyPartition
from ...kg.rdf.terms import XSD, Literal
from ...kg.view.view import View
from ..language.entry import Sense
from ..meaning.formulas import formula_of
from ..meaning.nodes import Value
from ..meaning.paths import Path, Step, either
from ..meaning.trees import find
from ..schema.sorts import Schema
from .notation import write_relation


def formulas_in(senses: Iterable[Sense]) -> list[str]:
    """Those within another come first."""
    return list(dict.fromkeys(p for sense in senses for p in _formulas(sense.relation)))


def _formulas(tree: object) -> list[str]:
    found = []
    for step in find(tree, Step):
        if formula := formula_of(step.property):
            found += [*_formulas(formula), step.property]
    return found


def properties_in(sense: Sense) -> list[str]:
    """The graph's own, those in conditions and calculations included."""
    parts = (sense.relation, *map(formula_of, formulas_in([sense])))
    return list(dict.fromkeys(s.property for s in find(parts, Step) if not formula_of(s.property)))


def with_formulas(profile: Profile, senses: Iterable[Sense]) -> Profile:
    """Each is a property with numbers, of the classes that have all its parts."""
    if not (formulas := formulas_in(senses)):
        return profile
    view, schema = View.of(profile), Schema(profile)
    view = replace(
        view,
        classes=dict(view.classes),
        properties=dict(view.properties),
        descriptions=dict(view.descriptions),
        # It answers when it is named, and is never a guess.
        bookkeeping=view.bookkeeping | set(formulas),
    )
    for prop in formulas:
        _add(view, prop, schema)
        view.descriptions[prop] = Description([Literal(_label(prop, view))])
    return view


def _add(view: View, prop: str, schema: Schema) -> None:
    owners = schema.nodes
    for value in find(formula_of(prop), Value):
        owners &= schema.domain(_before_formula(value.path))
    total = 0
    for iri in schema.terms(owners):
        if class_ := view.classes.get(iri):
            properties = class_.properties | {prop: _numbers(class_.entities)}
            view.classes[iri] = replace(class_, properties=properties)
            total += class_.entities
    view.properties[prop] = _numbers(max(total, 1))


def _before_formula(path: Path) -> Path:
    if not (path.steps and formula_of(path.last.property)):
        return path
    return either(option.start(-1) for option in path.options)


def _numbers(count: int) -> PropertyPartition:
    return PropertyPartition(count, count, count, datatypes={XSD + "decimal": count})


def _label(prop: str, view: View) -> str:
    """Such as "population ÷ area", for a reply in a language with no noun for it."""
    return re.sub(r"[\w-]*:(?=\w)", "", write_relation(Path.along(prop), view.prefixes))
