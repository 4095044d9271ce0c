"""The standard terms with which graphs name things and describe their own schema."""

from ..rdf.terms import OWL, RDF, RDFS, SKOS, XSD
from .partitions import Profile

_DCT = "http://purl.org/dc/terms/"
_FOAF = "http://xmlns.com/foaf/0.1/"
_SCHEMA = ("http://schema.org/", "https://schema.org/")
_GEONAMES = "http://www.geonames.org/ontology#"

# In the order of preference for showing a thing.
LABELS = (
    SKOS + "prefLabel",
    RDFS + "label",
    *(schema + "name" for schema in _SCHEMA),
    _FOAF + "name",
    _DCT + "title",
    "http://purl.org/dc/elements/1.1/title",
    "http://www.w3.org/2006/vcard/ns#fn",
    _GEONAMES + "name",
)
ALTERNATIVE_LABELS = (
    SKOS + "altLabel",
    SKOS + "hiddenLabel",
    *(schema + "alternateName" for schema in _SCHEMA),
    _DCT + "alternative",
    _FOAF + "nick",
    *(_GEONAMES + name for name in ("alternateName", "officialName", "shortName")),
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
)
COMMENTS = (
    RDFS + "comment",
    SKOS + "definition",
    _DCT + "description",
    *(schema + "description" for schema in _SCHEMA),
)
PARENTS = (RDFS + "subClassOf", RDFS + "subPropertyOf")
DOMAINS = (RDFS + "domain", *(schema + "domainIncludes" for schema in _SCHEMA))
RANGES = (RDFS + "range", *(schema + "rangeIncludes" for schema in _SCHEMA))

_OWL_PROPERTY_KINDS = (
    "Object Datatype Annotation Functional InverseFunctional Symmetric Asymmetric Transitive"
)
# Members of these are schema, not things to ask about.
SCHEMA_CLASSES = frozenset(
    {RDFS + "Class", RDFS + "Datatype", RDF + "Property", OWL + "Class", OWL + "Ontology"}
    | {f"{OWL}{kind}Property" for kind in _OWL_PROPERTY_KINDS.split()}
)
TEXT_DATATYPES = frozenset(
    {RDF + "langString", XSD + "string", XSD + "normalizedString", XSD + "token"}
)


def label_properties(profile: Profile) -> list[str]:
    """The standard label properties that the graph uses, and its own kinds of them."""
    own = [
        iri
        for iri, description in profile.descriptions.items()
        if iri not in ALTERNATIVE_LABELS and not set(description.parents).isdisjoint(LABELS)
    ]
    return [iri for iri in dict.fromkeys([*LABELS, *own]) if iri in profile.properties]


def text_properties(profile: Profile) -> list[str]:
    """The properties with text values that are not labels."""
    labels = {*label_properties(profile), *ALTERNATIVE_LABELS}
    return [
        iri
        for iri, partition in profile.properties.items()
        if iri not in labels and not TEXT_DATATYPES.isdisjoint(partition.datatypes)
    ]
