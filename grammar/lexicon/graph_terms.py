"""From the way a lexicon writes a class, property, entity or value to the term itself."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.rdf.local_names import readable_name
from ...kg.rdf.terms import XSD, Iri, Literal, Term, is_valid_iri, local_name
from ...kg.sparql.prefixes import WELL_KNOWN, shorten
from ...kg.support.folding import fold
from ..meaning.formulas import formula_of
from ..meaning.paths import Path
from ..schema.values import ValueKind, value_type
from .problems import EntryError

_ABSOLUTE = re.compile(r"<(.*)>|((?:https?://|urn:)\S*)")
_PREFIXED = re.compile(r"([A-Za-z][\w.-]*|):\s*(\S+)")
_QUOTED = re.compile(r'["“„«](.*)["”“»](?:@([A-Za-z]+(?:-[A-Za-z0-9]+)*)|\^\^(\S+))?', re.DOTALL)
_ESCAPE = re.compile(r"\\(.)")
# 150.000 is a whole number to some and a fraction to others.
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?([1-9]\d{0,2}([., ']\d{3})+([.,]\d+)?|\d+,\d+)")
_PLAIN_VALUES = {
    XSD + "integer": re.compile(r"[+-]?\d+"),
    XSD + "decimal": re.compile(r"[+-]?\d*\.\d+"),
    XSD + "double": re.compile(r"[+-]?\d+(\.\d+)?[eE][+-]?\d+"),
    XSD + "date": re.compile(r"\d{4}-\d\d-\d\d"),
    XSD + "boolean": re.compile("true|false"),
}
_NUMBERS = (ValueKind.NUMBER, ValueKind.YEAR)
_TIMES = {XSD + "gYear", XSD + "date", XSD + "dateTime"}


def plain_datatype(text: str) -> str | None:
    """The datatype of a value that needs no quotes."""
    if _AMBIGUOUS_NUMBER.fullmatch(text):
        return None
    return next((name for name, pattern in _PLAIN_VALUES.items() if pattern.fullmatch(text)), None)


class GraphTerms:
    """Reads prefixed names, IRIs, and the bare local names and labels of one graph."""

    def __init__(self, profile: Profile, names: Names | None = None) -> None:
        self.profile = profile
        self._names = names
        self._declared: Mapping[str, str] = {}

    def declare(self, prefixes: Mapping[str, str]) -> None:
        """The prefixes of the file being read, which outrank the graph's."""
        self._declared = prefixes

    def iri(self, text: str) -> str | None:
        """None for a bare name."""
        if match := _ABSOLUTE.fullmatch(text):
            iri = match[1] or match[2] or ""
        elif match := _PREFIXED.fullmatch(text):
            iri = self._namespace(match[1]) + match[2]
        else:
            return None
        if not is_valid_iri(iri):
            raise EntryError(f"{text!r} is not an IRI.")
        return iri

    def property(self, text: str) -> str:
        return self.iri(text) or self._named(text, "property", self._properties)

    def class_(self, text: str) -> str:
        return self.iri(text) or self._named(text, "class", self._classes)

    def is_property(self, text: str) -> bool:
        """Where a class could stand too, as it does if the graph has both or neither."""
        if iri := self.iri(text):
            return iri in self.profile.properties and iri not in self.profile.classes
        return fold(text) in self._properties and fold(text) not in self._classes

    def is_called(self, text: str) -> bool:
        """Whether a term has just this IRI or label, signs and all."""
        profile = self.profile
        if _ABSOLUTE.fullmatch(text) or _PREFIXED.fullmatch(text):
            try:
                return (iri := self.iri(text)) in profile.properties or iri in profile.classes
            except EntryError:
                return False
        alike = self._properties.get(fold(text), []) + self._classes.get(fold(text), [])
        return any(text.casefold() in map(str.casefold, self._names_of(iri)) for iri in alike)

    def leads_to_numbers(self, path: Path) -> bool | None:
        """None if the profile does not tell."""
        answers = {self._holds_numbers(s.property) and not s.inverse for s in path.last_steps}
        return answers.pop() if len(answers) == 1 else None

    def holds_values(self, prop: str) -> bool:
        """Whether it mostly leads to literals."""
        used = self.profile.properties.get(prop)
        return bool(used and sum(used.datatypes.values()) > sum(used.object_classes.values()))

    def _holds_numbers(self, prop: str) -> bool | None:
        if formula_of(prop):
            return True
        used = self.profile.properties.get(prop)
        if used is None or not (used.datatypes or used.object_classes):
            return None
        return self.holds_values(prop) and value_type(self.profile, prop).kind in _NUMBERS

    def value(self, text: str, property: str | None = None) -> Term:
        if quoted := _QUOTED.fullmatch(text):
            string = _ESCAPE.sub(lambda match: match[1], quoted[1])
            if quoted[2] or quoted[3]:
                return Literal(string, quoted[3] and self.class_(quoted[3]), quoted[2])
            return self._stored(string, property) or Literal(string)
        if _AMBIGUOUS_NUMBER.fullmatch(text):
            raise EntryError(f"The number {text} is ambiguous. Write it like 150000 or 1.5.")
        if datatype := plain_datatype(text.lower()):
            is_year = text.isdigit() and len(text) == 4 and self._holds_times(property)
            return Literal(text.lower(), XSD + "gYear" if is_year else datatype)
        if iri := self.iri(text):
            return Iri(iri)
        return self._stored(text, property) or self._looked_up(text, property)

    def _namespace(self, prefix: str) -> str:
        for prefixes in (self._declared, self.profile.prefixes, WELL_KNOWN):
            if namespace := prefixes.get(prefix) or prefixes.get(prefix.lower()):
                return namespace
        raise EntryError(f"The prefix {prefix}: is not known. Declare it in a row of kind prefix.")

    def _named(self, text: str, kind: str, index: Mapping[str, list[str]]) -> str:
        found = index.get(fold(text), [])
        used = [
            iri for iri in found if iri in self.profile.properties or iri in self.profile.classes
        ]
        found = used or found
        found = [iri for iri in found if local_name(iri) == text] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise EntryError(f"{text!r} could be {self._listed(found)}. Write one of these.")
        from difflib import get_close_matches

        close = [index[name][0] for name in get_close_matches(fold(text), index, n=2)]
        hint = f" Did you mean {self._listed(close)}?" if close else ""
        raise EntryError(f"The graph has no {kind} named {text!r}.{hint}")

    def _listed(self, iris: Iterable[str]) -> str:
        return " or ".join(dict.fromkeys(shorten(iri, self.profile.prefixes) for iri in iris))

    def _stored(self, text: str, property: str | None) -> Literal | None:
        """The text as the graph holds it, with its letter case and language tag."""
        samples = self.profile.samples.get(property or "", [])
        alike = [sample for sample in samples if sample.value.casefold() == text.casefold()]
        return min(alike, key=lambda sample: sample.value != text, default=None)

    def _looked_up(self, text: str, property: str | None) -> Term:
        matches = self._names.exact([text]).get(text, []) if self._names else []
        partition = self.profile.properties.get(property or "")
        if partition and self._names:
            links = self._names.links
            matches = [
                match
                for match in matches
                if match.property == property
                or (isinstance(match.term, Iri) and property in links(match.term.value).incoming)
            ] or (matches if partition.object_classes else [])
        terms = list(dict.fromkeys(match.term for match in matches))
        entities = [term.value for term in terms if isinstance(term, Iri)]
        if len(entities) > 1:
            raise EntryError(f"{text!r} could be {self._listed(entities[:4])}. Write one of these.")
        if terms:
            return Iri(entities[0]) if entities else terms[0]
        if partition and not partition.datatypes:
            raise EntryError(f"The graph has nothing named {text!r}. Write its IRI.")
        return Literal(text)

    def _holds_times(self, property: str | None) -> bool:
        partition = self.profile.properties.get(property or "")
        return bool(partition and partition.datatypes and _TIMES.issuperset(partition.datatypes))

    @cached_property
    def _properties(self) -> dict[str, list[str]]:
        return self._index(self.profile.properties)

    @cached_property
    def _classes(self) -> dict[str, list[str]]:
        # A superclass may have no members of its own.
        parents = (
            parent
            for iri, description in self.profile.descriptions.items()
            if iri not in self.profile.properties
            for parent in description.parents
        )
        return self._index(dict.fromkeys([*self.profile.classes, *parents]))

    def _index(self, iris: Iterable[str]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for iri in iris:
            for name in set(map(fold, self._names_of(iri))):
                index.setdefault(name, []).append(iri)
        return index

    def _names_of(self, iri: str) -> list[str]:
        description = self.profile.descriptions.get(iri)
        labels = [label.value for label in description.labels] if description else []
        return [local_name(iri), readable_name(iri), *labels]
