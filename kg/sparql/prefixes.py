"""One map of prefixes for a graph's queries, shapes and prompts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count
from urllib.parse import quote

from ..rdf.terms import OWL, RDF, RDFS, SKOS, XSD, Iri, is_valid_iri, write_term
from .tokens import tokenize, undeclared_prefixes

WELL_KNOWN = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "dcterms": "http://purl.org/dc/terms/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "schema": "http://schema.org/",
    "prov": "http://www.w3.org/ns/prov#",
    "org": "http://www.w3.org/ns/org#",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "time": "http://www.w3.org/2006/time#",
    "geo": "http://www.w3.org/2003/01/geo/wgs84_pos#",
    "gn": "http://www.geonames.org/ontology#",
    "sh": "http://www.w3.org/ns/shacl#",
    "void": "http://rdfs.org/ns/void#",
    "dbo": "http://dbpedia.org/ontology/",
    "dbp": "http://dbpedia.org/property/",
    "dbr": "http://dbpedia.org/resource/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
}
_PREFIX_LIMIT = 100
_THING_PREFIXES = 12
_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_LOCAL = re.compile(r"[A-Za-z0-9_]([A-Za-z0-9_.-]*[A-Za-z0-9_-])?")


def namespace_of(iri: str) -> str:
    return iri[: max(iri.rfind("#"), iri.rfind("/")) + 1]


def shorten(iri: str, prefixes: Mapping[str, str]) -> str:
    """A prefixed name that SPARQL, Turtle and ShEx all accept, or else the IRI in brackets."""
    for prefix, namespace in prefixes.items():
        if iri.startswith(namespace) and _LOCAL.fullmatch(iri, len(namespace)):
            return f"{prefix}:{iri[len(namespace) :]}"
    return f"<{iri if is_valid_iri(iri) else quote(iri, safe='/:#?&=')}>"


def declare_prefixes(sparql: str, prefixes: Mapping[str, str]) -> str:
    """The query with a PREFIX line for each known prefix that it uses without declaring it."""
    known = {**WELL_KNOWN, **prefixes}
    missing = [prefix for prefix in undeclared_prefixes(tokenize(sparql)) if prefix in known]
    return "".join(f"PREFIX {name}: {write_term(Iri(known[name]))}\n" for name in missing) + sparql


def choose_prefixes(
    schema: Iterable[str], things: Iterable[str], declared: Mapping[str, str]
) -> dict[str, str]:
    """One prefix for each namespace in use: the declared one, a well-known one, or a new one."""
    of_schema, of_things = Counter(map(namespace_of, schema)), Counter(map(namespace_of, things))
    chosen = {prefix: WELL_KNOWN[prefix] for prefix in ("rdf", "rdfs", "xsd")}
    for prefix, namespace in [*declared.items(), *WELL_KNOWN.items()]:
        in_use = namespace_of(namespace) in of_schema or namespace_of(namespace) in of_things
        usable = _PREFIX.fullmatch(prefix) and is_valid_iri(namespace)
        if in_use and usable and namespace not in chosen.values():
            chosen.setdefault(prefix, namespace)
    # Things come from many namespaces, such as those of homepages; the frequent ones suffice.
    frequent = [name for name, uses in of_things.most_common(_THING_PREFIXES) if uses > 2]
    frequent = [name for name in frequent if not name.endswith("//")]
    for namespace in [*(name for name, _ in of_schema.most_common(_PREFIX_LIMIT)), *frequent]:
        if namespace not in chosen.values() and is_valid_iri(namespace):
            chosen[_new_prefix(namespace, {*chosen, *WELL_KNOWN})] = namespace
    return chosen


def _new_prefix(namespace: str, taken: set[str]) -> str:
    noise = ("http", "https", "www", "org", "com", "net", "ttl", "owl", "rdf", "gz")
    words = [word for word in re.findall("[a-z][a-z0-9_]+", namespace.lower()) if word not in noise]
    stem = words[-1] if words else "ns"
    return next(name for n in count(1) if (name := f"{stem}{n if n > 1 else ''}") not in taken)
