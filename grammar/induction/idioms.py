"""Words for what is no single class or property: the view's named paths, and order lines."""

from collections.abc import Iterator, Mapping

from ...kg.profile.standard_terms import ALTERNATIVE_LABELS
from ...kg.rdf.terms import RDFS, Iri
from ...kg.view.vocabulary import has_role
from ..language.entry import Entry, Frame, Sense, Word
from ..meaning.paths import SELF, Path, Step, inverse, repeated
from ..schema.paths import Paths
from ..schema.sorts import Schema, Sorts
from .ideas import Idea
from .naming import NameReader, TermName

_PATH_DOUBT = 0.04
_MEASURE_DOUBT = 0.15
_EMPTY_CLASS_DOUBT = 0.15
_CLASS_AS_NAME_DOUBT = 0.6
_OUTNUMBERED_DOUBT = 0.35
_ORDERS = {"order", "invoice", "purchase", "sale"}
_BUYERS = {"customer", "buyer", "user", "member", "person"}
_SURE = 0.15


def meant_by(schema: Schema, *steps: Step) -> Path:
    """The words of a transitive property mean all its levels. An ontology's own relations are
    asked for one level at a time."""
    view, path = schema.profile, Path.of(*steps)
    prop = path.first.property
    is_closed = prop in view.transitive and prop not in view.idioms.get("restrictions", ())
    return repeated(path) if is_closed and path.is_step else path


def named_paths(schema: Schema) -> Iterator[tuple[str, Path, float]]:
    """Paths with the term whose words name them, and a doubt."""
    view = schema.profile
    for name, steps in view.shortcuts:
        path = meant_by(schema, *(Step(*step) for step in steps))
        if schema.range(path):
            yield name, path, _PATH_DOUBT
    # "The population of Peru" is that of an observation about Peru.
    for measure, dimensions in view.measures.items():
        for dimension in dimensions:
            path = Path.of(Step(dimension, True), Step(measure))
            if schema.domain(path) & schema.nodes:
                yield measure, path, _MEASURE_DOUBT


def outnumbered_classes(
    schema: Schema, reader: NameReader, classes: Mapping[str, list[TermName]]
) -> dict[tuple[str, str], float]:
    """A doubt for a class's name, if a property of that name leads to things outside the class."""
    view = schema.profile
    paths = {name: Path.of(*(Step(*step) for step in steps)) for name, steps in view.shortcuts}
    if schema.has_gaps_in_types:
        paths |= {iri: Path.along(iri) for iri in view.properties if view.is_shown(iri)}
    by_name = {text: path for iri, path in paths.items() for text, _ in reader.plain_names(iri)}
    doubts = {}
    for iri, name in ((iri, name) for iri, names in classes.items() for name in names):
        if (path := by_name.get(name.text)) is None or not path.is_step:
            continue
        used = view.properties[path.first.property]
        values = used.distinct_subjects if path.first.inverse else used.distinct_objects
        members = sum(map(schema.size, schema.stated_classes(iri)))
        if 3 * members < values:
            doubts[iri, name.text] = _OUTNUMBERED_DOUBT
        elif path.first.inverse and schema.range(path) & ~schema.members(iri):
            doubts[iri, name.text] = _OUTNUMBERED_DOUBT / 2
    return doubts


def hierarchies(schema: Schema, ideas: list[Idea]) -> Iterator[Idea]:
    """The words for what lies above and below, at any level."""
    view = schema.profile
    ranked = [Step(view.superclass)] * view.is_shown(view.superclass)
    for step in (step for step in (*schema.upward, *ranked) if step in schema.edges):
        path = repeated(Path.of(step))
        yield Idea("under", _PATH_DOUBT, path, only="prepositions")
        if step in ranked or has_role(step.property, "broader"):
            yield Idea("below", _PATH_DOUBT + 0.1 * (step in ranked), path, only="predicates")
            yield Idea("descent", _PATH_DOUBT, path, only="predicates")
            yield Idea("ancestor", _PATH_DOUBT, path, only="values")
            yield Idea("descendant", _PATH_DOUBT, inverse(path), only="values")
            yield Idea("sibling", _PATH_DOUBT, Path.of(step, step.reversed()), only="values")
        else:
            yield Idea("part", _SURE, Path.of(step.reversed()), only="predicates")
    for idea in ideas:
        if idea.concept == "manager" and idea.relation and idea.doubt < _SURE and not idea.only:
            yield Idea("under", idea.doubt + _PATH_DOUBT, idea.relation, only="prepositions")
    if not schema.profile.properties.keys().isdisjoint(ALTERNATIVE_LABELS):
        # An abbreviation is one of a thing's names, so it stands for that very thing.
        yield Idea("abbreviation", _PATH_DOUBT, SELF, only="predicates")


def class_entries(schema: Schema, reader: NameReader, taken: set[str]) -> Iterator[Entry]:
    """Classes with no members, by their full names alone, and classes as things to ask about."""
    view = schema.profile
    for iri in schema.empty_classes:
        for text, language in reader.plain_names(iri):
            if text not in taken:
                sense = Sense(start_classes=(iri,))
                yield Entry(language, Frame.CLASS_NOUN, Word(text), sense, doubt=_EMPTY_CLASS_DOUBT)
    if view.superclass not in view.redundant or RDFS + "subClassOf" not in view.properties:
        return
    described = view.descriptions.items()
    ranked = {c for iri, it in described if iri not in view.properties for c in (iri, *it.parents)}
    for iri in sorted(c for c in ranked if schema.is_shown(c) and schema.members(c)):
        for text, language in reader.plain_names(iri):
            sense = Sense(value=Iri(iri))
            yield Entry(language, Frame.NAME, Word(text), sense, doubt=_CLASS_AS_NAME_DOUBT)


def translation_entries(schema: Schema, reader: NameReader) -> Iterator[Entry]:
    """Only the whole of "German name" or "in German" means the label in that language."""
    for iri in schema.profile.idioms.get("translations", ()):
        labels = schema.profile.descriptions[iri]
        for doubt, words in ((0.0, labels.labels), (_PATH_DOUBT, labels.alternative_labels)):
            for word in words:
                language, sense = word.language or reader.language, Sense(Path.along(iri))
                yield Entry(language, Frame.NOUN_PP, Word(word.value), sense, doubt=doubt)


def purchases(schema: Schema, paths: Paths, ideas: list[Idea]) -> list[Idea]:
    """Customers buy what the lines of their orders list."""

    def sorts(concepts: set[str]) -> Sorts:
        sure = (it for it in ideas if it.concept in concepts and it.doubt < _SURE)
        return schema.members_of_any(iri for it in sure if not it.modifier for iri in it.classes)

    def steps(start: Sorts, goal: Sorts) -> list[Step]:
        shown = (step for step in schema.edges if schema.is_shown(step.property))
        return [step for step in shown if schema.take(step, start) & goal]

    orders, buyers = sorts(_ORDERS), sorts(_BUYERS)
    if not orders or not buyers:
        return []
    goods = schema.nodes & ~(orders | buyers | schema.untyped)
    lines = [
        Path.of(placed, listed, bought)
        for placed in steps(buyers, orders)
        for listed in steps(orders, goods)
        if not paths.is_single_valued(Path.of(listed))
        and not paths.is_named(line := schema.take(listed, orders))
        for bought in steps(line, goods)
        if not bought.inverse
    ]
    if len(lines) != 1:
        return []
    return [Idea(concept, 0.0, lines[0], only="verbs") for concept in ("purchase", "order")]
