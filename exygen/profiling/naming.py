"""Which properties name the members of a class that has no labels."""

from ...kg.names.forms import is_row_label, is_text_value
from ...kg.profile.partitions import Profile, PropertyPartition
from ...kg.profile.standard_terms import TEXT_DATATYPES, label_properties
from ...kg.rdf.local_names import readable_name
from ...kg.support.folding import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# Schemas are written in any of the four languages, and compared without spaces.
_TITLE = _words("title titel titolo título")
_NAME = _words("name fullname label bezeichnung nome nombre") | _TITLE
_GIVEN = _words("firstname givenname forename fname vorname nome nombre")
_FAMILY = _words(
    "lastname familyname surname lname nachname familienname cognome apellido apellidos"
)
_DESCRIPTION = _words("description beschreibung descrizione descripción")
# A name is borne by most members, and tells most of them apart.
_COVERAGE = 0.5
_UNIQUENESS = 0.5
# What is not called a name must prove itself.
_STRICT_UNIQUENESS = 0.8
_OWNERSHIP = 0.2


def naming_properties(profile: Profile, class_iri: str) -> tuple[str, ...]:
    class_ = profile.classes[class_iri]
    texts = {
        iri: partition
        for iri, partition in class_.properties.items()
        if partition.distinct_subjects >= _COVERAGE * class_.entities and _is_text(partition)
    }
    labels = [iri for iri in label_properties(profile) if not _numbers_rows(profile, iri)]
    if not texts.keys().isdisjoint(labels):
        return ()
    class_name = _called(profile, class_iri).replace(" ", "")
    called = {
        iri: _called(profile, iri)
        for iri in texts
        if _reads_as_names(profile, iri) and iri not in label_properties(profile)
    }
    if labels:
        # Where labels are the rule, a stray "leaderName" on a few unlabelled nodes is no name.
        called = {
            iri: name
            for iri, name in called.items()
            if name.replace(" ", "").endswith((*_GIVEN, *_FAMILY))
            or name == "name"
            or texts[iri].triples >= _OWNERSHIP * profile.properties[iri].triples
        }
    ranked = sorted(
        (rank, -_uniqueness(texts[iri]), iri)
        for iri, name in called.items()
        if (rank := _rank(name, class_name, _uniqueness(texts[iri]))) is not None
    )
    given, family = _ending_in(called, _GIVEN), _ending_in(called, _FAMILY)
    # Beside a given and a family name, a "title" is a job or an honorific.
    names = [iri for rank, _, iri in ranked if rank == 0]
    full = set(names).difference(given, _ending_in(called, _TITLE))
    if given and family and not full:
        return given[0], family[0]
    return (ranked[0][2],) if ranked else ()


def _numbers_rows(profile: Profile, iri: str) -> bool:
    samples = profile.samples.get(iri, [])
    return 2 * sum(is_row_label(sample.value) for sample in samples) > len(samples)


def _rank(name: str, class_name: str, uniqueness: float) -> int | None:
    """How surely a property of that name is the name of a member; 0 is surest."""
    joined = name.replace(" ", "")
    stems = {class_name, class_name.removesuffix("s"), class_name.removesuffix("es")}
    stems.add(class_name.removesuffix("ies") + "y")
    rest = {joined.removeprefix(stem) for stem in (*stems, "has")}
    if not rest.isdisjoint(_NAME) and (uniqueness >= _UNIQUENESS or "name" in rest):
        return 0
    if joined in stems and uniqueness >= _UNIQUENESS:
        return 1
    if uniqueness < _STRICT_UNIQUENESS:
        return None
    if joined.endswith(tuple(_NAME)):
        return 2
    return 3 if joined.endswith(tuple(_DESCRIPTION)) else None


def _ending_in(called: dict[str, str], words: frozenset[str]) -> list[str]:
    """The properties whose last word, or last two, are among `words`."""
    return [
        iri
        for iri, name in sorted(called.items(), key=lambda item: len(item[1]))
        if not words.isdisjoint(("".join(name.split()[-1:]), "".join(name.split()[-2:])))
    ]


def _called(profile: Profile, iri: str) -> str:
    labels = profile.descriptions[iri].labels if iri in profile.descriptions else []
    english = [label.value for label in labels if label.language in (None, "en")]
    return fold(english[0] if english else readable_name(iri))


def _is_text(partition: PropertyPartition) -> bool:
    return 2 * sum(partition.datatypes.get(iri, 0) for iri in TEXT_DATATYPES) > partition.triples


def _reads_as_names(profile: Profile, iri: str) -> bool:
    samples = profile.samples.get(iri, [])
    return 2 * sum(is_text_value(sample.value) for sample in samples) >= len(samples)


def _uniqueness(partition: PropertyPartition) -> float:
    return partition.distinct_objects / partition.triples
