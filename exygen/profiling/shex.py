"""The profile as ShEx: one shape a class, labelled with the class's IRI."""

from ...kg.folding import fold
from ...kg.local_names import readable_name
from ...kg.name_forms import choose_label
from ...kg.prefixes import shorten
from ...kg.profile import UNTYPED, Profile, PropertyPartition
from ...kg.terms import RDF_TYPE, RDFS, Literal, write_term
from .void import SAMPLED_NOTE

# A longer choice of shapes says less than "any node" does.
_REFERENCE_LIMIT = 8
_CARDINALITIES = {(True, True): "", (True, False): " +", (False, True): " ?", (False, False): " *"}


def write_shex(profile: Profile) -> str:
    note = f"# {SAMPLED_NOTE}\n" if profile.sampled else ""
    header = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in profile.prefixes.items())
    return "\n".join([note + header, *(f"{shape}\n" for shape in shapes(profile).values())])


def shapes(profile: Profile) -> dict[str, str]:
    """Each class's shape, written with the profile's prefixes."""
    return {iri: _shape(profile, iri) for iri in sorted(profile.classes)}


def _shape(profile: Profile, iri: str) -> str:
    name, class_ = shorten(iri, profile.prefixes), profile.classes[iri]
    constraints = [
        f"{shorten(property_, profile.prefixes)} {_values(profile, counts)}"
        f"{_cardinality(profile, class_.entities, counts)}{_annotation(profile, property_)}"
        for property_, counts in sorted(class_.properties.items())
        if property_ != RDF_TYPE
    ]
    if iri != UNTYPED:
        name, constraints = f"{name} EXTRA a", [f"a [ {name} ]", *constraints]
    body = " ;\n  ".join(constraints)
    return f"{name} {{\n  {body}\n}}{_annotation(profile, iri)}"


def _values(profile: Profile, counts: PropertyPartition) -> str:
    datatypes = [shorten(iri, profile.prefixes) for iri in sorted(counts.datatypes)]
    classes = _covering_classes(profile, counts)
    if (
        UNTYPED in classes
        or len(classes) > _REFERENCE_LIMIT
        or not classes <= profile.classes.keys()
    ):
        named = sorted(classes & profile.classes.keys() - {UNTYPED})
        classes = set(named if len(named) <= _REFERENCE_LIMIT else ())
        datatypes.append("NONLITERAL")
    choices = [*(f"@{shorten(iri, profile.prefixes)}" for iri in sorted(classes)), *datatypes]
    return " OR ".join(choices) or "."


def _covering_classes(profile: Profile, counts: PropertyPartition) -> set[str]:
    """As few of the objects' classes as the counts prove to hold them all."""
    found = counts.object_classes
    known = [iri for iri in found if iri in profile.classes and iri != UNTYPED]
    known.sort(key=lambda iri: (profile.classes[iri].entities, iri))
    links = counts.triples - sum(counts.datatypes.values())
    for iri in known:
        if found[iri] == links:
            return {iri}
    classes = set(found)
    for iri in known:
        class_ = profile.classes[iri]
        if any(class_.overlaps.get(other) == class_.entities for other in classes):
            classes.remove(iri)
    return classes


def _cardinality(profile: Profile, entities: int, counts: PropertyPartition) -> str:
    if profile.sampled or not counts.distinct_subjects:
        return " *"
    required, single = (
        counts.distinct_subjects == entities,
        counts.distinct_subjects == counts.triples,
    )
    return _CARDINALITIES[required, single]


def _annotation(profile: Profile, iri: str) -> str:
    """The label, unless the IRI already spells it."""
    labels = profile.descriptions[iri].labels if iri in profile.descriptions else []
    label = choose_label({label.language or "": label.value for label in labels[::-1]}, "en")
    if not label or fold(label) == fold(readable_name(iri)):
        return ""
    return f" // {shorten(RDFS + 'label', profile.prefixes)} {write_term(Literal(label))}"
