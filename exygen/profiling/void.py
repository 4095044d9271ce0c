"""The profile as VoID, in the form that void-generator writes and sparql-llm reads."""

from collections.abc import Iterator, Mapping
from textwrap import indent

from ...kg.profile.partitions import Profile, PropertyPartition
from ...kg.rdf.terms import RDFS
from ...kg.sparql.prefixes import WELL_KNOWN, shorten

VOID = WELL_KNOWN["void"]
VOID_EXT = "http://ldf.fi/void-ext#"
SAMPLED_NOTE = "Counted on a sample: a class or property that is absent here may still exist."


def write_void(profile: Profile) -> str:
    """Turtle. Subjects with no type are the partition of rdfs:Resource."""
    prefixes = _prefixes(profile)
    statements = [
        "a void:Dataset",
        *([f'rdfs:comment "{SAMPLED_NOTE}"'] if profile.sampled else []),
        f"void:triples {profile.triples}",
        f"void:classes {profile.named_classes}",
        f"void:properties {len(profile.properties)}",
        *([f"void:distinctSubjects {profile.subjects}"] if profile.subjects else []),
        *(_property(iri, counts, prefixes) for iri, counts in sorted(profile.properties.items())),
        *(f"void:classPartition {chunk}" for _, chunk in sorted(void_chunks(profile).items())),
    ]
    header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
    return f"{header}\n{_block(statements)} .\n"


def void_chunks(profile: Profile) -> dict[str, str]:
    """Each class's partition, written with the profile's prefixes."""
    prefixes = _prefixes(profile)
    return {
        iri: _block(
            [
                f"void:class {shorten(iri, prefixes)}",
                f"void:entities {class_.entities}",
                *(_property(*item, prefixes) for item in sorted(class_.properties.items())),
            ]
        )
        for iri, class_ in profile.classes.items()
    }


def _prefixes(profile: Profile) -> dict[str, str]:
    return profile.prefixes | {"void": VOID, "void_ext": VOID_EXT, "rdfs": RDFS}


def _property(iri: str, counts: PropertyPartition, prefixes: Mapping[str, str]) -> str:
    head = (
        f"void:property {shorten(iri, prefixes)} ; void:triples {counts.triples} ;"
        f" void:distinctSubjects {counts.distinct_subjects} ;"
        f" void:distinctObjects {counts.distinct_objects}"
    )
    return f"void:propertyPartition {_block([head, *_objects(counts, prefixes)])}"


def _objects(counts: PropertyPartition, prefixes: Mapping[str, str]) -> Iterator[str]:
    for link, found in (
        ("void:classPartition [ void:class", counts.object_classes),
        ("void_ext:datatypePartition [ void_ext:datatype", counts.datatypes),
    ):
        for iri, triples in sorted(found.items()):
            yield f"{link} {shorten(iri, prefixes)} ; void:triples {triples} ]"


def _block(statements: list[str]) -> str:
    body = indent(" ;\n".join(statements), "  ")
    return f"[\n{body}\n]"
