"""The profile as ShEx: one shape a class, labelled with the class's IRI."""

from ...kg.names.forms import choose_label
from ...kg.profile.partitions import UNTYPED, Profile, PropertyPartition
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import RDF_TYPE, RDFS, Literal, write_term
from ...kg.sparql.prefixes import shorten
from ...kg.support.folding import fold
from .void import SAMPLED_NOTE

# A longer choice of shapes says less than "any node" does.
_REFERENCE_LIMIT = 8
_CARDINALITIES = {(True, True): "", (True, False): " +", (False, True): " ?", (False, False): " *"}


def write_shex(profile: Profile) -> str:
    """A reference that would close a cycle is written as a test of the type, which says as much.

    With recursive shapes, pyrudof does not finish on a graph of a few thousand triples.
    """
    note = f"# {SAMPLED_NOTE}\n" if profile.sampled else ""
    header = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in profile.prefixes.items())
    referrers = _referrers(profile)
    body = (_shape(profile, iri, _reaching(iri, referrers)) for iri in sorted(profile.classes))
    return "\n".join([note + header, *(f"{shape}\n" for shape in body)])


def shapes(profile: Profile) -> dict[str, str]:
    """Each class's shape for a prompt: with the profile's prefixes, and plain references."""
    return {iri: _shape(profile, iri, set()) for iri in sorted(profile.classes)}


def _referrers(profile: Profile) -> dict[str, set[str]]:
    referrers: dict[str, set[str]] = {iri: set() for iri in profile.classes}
    for iri, class_ in profile.classes.items():
        for counts in class_.properties.values():
            for other in _references(profile, counts)[0]:
                referrers[other].add(iri)
    return referrers


def _reaching(iri: str, referrers: dict[str, set[str]]) -> set[str]:
    """The classes from whose shapes a chain of references leads to this one."""
    found, pending = set[str](), [iri]
    while pending:
        new = referrers[pending.pop()] - found
        found |= new
        pending += new
    return found


def _shape(profile: Profile, iri: str, cyclic: set[str]) -> str:
    name, class_ = shorten(iri, profile.prefixes), profile.classes[iri]
    constraints = [
        f"{shorten(property_, profile.prefixes)} {_values(profile, counts, cyclic)}"
        f"{_cardinality(profile, class_.entities, counts)}{_annotation(profile, property_)}"
        for property_, counts in sorted(class_.properties.items())
        if property_ != RDF_TYPE
    ]
    if iri != UNTYPED:
        name, constraints = f"{name} EXTRA a", [f"a [ {name} ]", *constraints]
    body = " ;\n  ".join(constraints)
    return f"{name} {{\n  {body}\n}}{_annotation(profile, iri)}"


def _values(profile: Profile, counts: PropertyPartition, cyclic: set[str]) -> str:
    classes, has_others = _references(profile, counts)
    names = {iri: shorten(iri, profile.prefixes) for iri in sorted(classes)}
    choices = [
        *(f"EXTRA a {{ a [ {n} ] }}" if iri in cyclic else f"@{n}" for iri, n in names.items()),
        *(shorten(iri, profile.prefixes) for iri in sorted(counts.datatypes)),
        *(["NONLITERAL"] if has_others else []),
    ]
    return " OR ".join(choices) or "."


def _references(profile: Profile, counts: PropertyPartition) -> tuple[set[str], bool]:
    """The classes whose shapes to refer to, and whether some objects have none of them."""
    classes = _covering_classes(profile, counts)
    named = {iri for iri in classes if iri in profile.classes and iri != UNTYPED}
    if len(named) > _REFERENCE_LIMIT:
        return set(), True
    return named, named != classes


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
