"""Writing entries as W3C OntoLex-Lemon in Turtle."""

from collections.abc import Iterable, Mapping

from ...kg.rdf.terms import OWL, RDF, XSD, Iri, Literal, write_term
from ..language.entry import Entry, Form, Frame, Sense
from ..language.inflection import inflector
from ..meaning.nodes import ANYTHING, Related, Things
from .lemon_terms import FEATURES, GENDERS
from .owl_writer import OwlWriter
from .path_reader import passing

_VOCABULARIES = {
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "synsem": "http://www.w3.org/ns/lemon/synsem#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "oils": "http://lemon-model.net/oils#",
    "sh": "http://www.w3.org/ns/shacl#",
    "sparql": "http://www.w3.org/ns/sparql#",
    "owl": OWL,
    "rdf": RDF,
    "xsd": XSD,
}
# The part of speech, the frame, and the arguments at the start and the end of the relation.
_SYNTAX = {
    Frame.CLASS_NOUN: ("noun", "NounPredicateFrame", "copulativeArg", ""),
    Frame.NOUN_PP: ("noun", "NounPPFrame", "prepositionalAdjunct", "copulativeArg"),
    Frame.TRANSITIVE: ("verb", "TransitiveFrame", "subject", "directObject"),
    Frame.INTRANSITIVE_PP: ("verb", "IntransitivePPFrame", "subject", "prepositionalAdjunct"),
    Frame.ADJECTIVE: ("adjective", "AdjectiveAttributiveFrame", "attributiveArg", ""),
    Frame.GRADABLE: ("adjective", "AdjectiveSuperlativeFrame", "copulativeSubject", ""),
    Frame.PREPOSITION: ("preposition", "PrepositionFrame", "copulativeArg", "complement"),
    Frame.NAME: ("properNoun", "", "", ""),
}
_GENDER_NAMES = {code: name for name, code in GENDERS.items()}


def write_ontolex(entries: Iterable[Entry], prefixes: Mapping[str, str]) -> str:
    """Beside the forms that an entry spells out, it holds the regular ones, for other programs."""
    writer = _Writer({p: iri for p, iri in prefixes.items() if p not in _VOCABULARIES and p})
    blocks, members = [], dict[str, list[str]]()
    for number, entry in enumerate(entries, 1):
        members.setdefault(entry.language, []).append(f"<#entry{number}>")
        blocks.append(writer.entry(f"entry{number}", entry))
    for language, names in members.items():
        listed = ",\n    ".join(names)
        blocks.append(
            f'<#lexicon-{language}> a lime:Lexicon ;\n  lime:language "{language}" ;\n'
            f"  lime:entry {listed} .\n"
        )
    declared = (_VOCABULARIES | writer.prefixes).items()
    head = "".join(f"@prefix {prefix}: {write_term(Iri(iri))} .\n" for prefix, iri in declared)
    return "\n".join([head, *blocks])


class _Writer:
    def __init__(self, prefixes: dict[str, str]) -> None:
        self.prefixes = prefixes
        self._owl = OwlWriter(_VOCABULARIES | prefixes)

    def entry(self, name: str, entry: Entry) -> str:
        part_of_speech, frame, start, end = _SYNTAX[entry.frame]
        lemma = entry.word.lemma if entry.frame is Frame.NAME else entry.word.lemma.replace("|", "")
        lines = [
            f"<#{name}> a ontolex:LexicalEntry",
            f"lexinfo:partOfSpeech lexinfo:{part_of_speech}",
            f"ontolex:canonicalForm [ {_written(lemma, entry.language)} ]",
            *(f"ontolex:otherForm [ {form} ]" for form in _forms(entry, lemma)),
        ]
        if entry.word.gender:
            lines.append(f"lexinfo:gender lexinfo:{_GENDER_NAMES[entry.word.gender]}")
        if frame:
            roles = "".join(f" ; lexinfo:{role} <#{name}-{role}>" for role in (start, end) if role)
            lines.append(f"synsem:synBehavior [ a lexinfo:{frame}{roles} ]")
        lines.append(f"ontolex:sense <#{name}-sense>")
        statements = [lines, self._sense(name, entry), *_markers(name, entry)]
        statements += self._owl.take_axioms()
        return "".join(" ;\n  ".join(statement) + " .\n" for statement in statements)

    def _sense(self, name: str, entry: Entry) -> list[str]:
        sense, (_, _, start, end) = entry.sense, _SYNTAX[entry.frame]
        lines = [
            f"<#{name}-sense> a ontolex:LexicalSense, synsem:OntoMap",
            f"synsem:ontoMapping <#{name}-sense>",
            f"ontolex:reference {self._reference(entry.frame, sense)}",
        ]
        if end:
            lines += [f"synsem:subjOfProp <#{name}-{start}>", f"synsem:objOfProp <#{name}-{end}>"]
        elif start:
            lines.append(f"synsem:isA <#{name}-{start}>")
        if sense.start_classes and (sense.relation or sense.value):
            lines.append(f"synsem:propertyDomain {self._owl.classes(sense.start_classes)}")
        # A reader takes a gradable's range for the class that is measured.
        if sense.end_classes and entry.frame is not Frame.GRADABLE:
            lines.append(f"synsem:propertyRange {self._owl.classes(sense.end_classes)}")
        return lines

    def _reference(self, frame: Frame, sense: Sense) -> str:
        if not sense.relation:
            if isinstance(sense.value, Literal):
                return f"[ rdf:value {self._owl.term(sense.value)} ]"
            return (
                self._owl.term(sense.value)
                if sense.value
                else self._owl.classes(sense.start_classes)
            )
        if frame is Frame.GRADABLE:
            kind = "CovariantScalar" if sense.covariant else "ContravariantScalar"
            return f"[ a oils:{kind} ; oils:boundTo {self._owl.path(sense.relation)} ]"
        if _SYNTAX[frame][3]:
            return self._owl.path(sense.relation)
        values = ANYTHING if sense.value is None else passing(sense.operator, (sense.value,))
        return self._owl.things(Things((Related(sense.relation, values),)))


def _written(text: str, language: str) -> str:
    return f"ontolex:writtenRep {write_term(Literal(text, language=language))}"


def _forms(entry: Entry, lemma: str) -> list[str]:
    every = inflector(entry.language).forms(entry.word, entry.frame)
    forms = [(form, texts[0]) for form, texts in every.items() if texts[0] != lemma]
    return [
        " ; ".join([_written(text, entry.language), *_features(form)])
        for form, text in dict.fromkeys([*entry.word.forms, *forms])
    ]


def _features(form: Form) -> list[str]:
    return [f"lexinfo:{name} lexinfo:{value}" for name, value in FEATURES[form].items()]


def _markers(name: str, entry: Entry) -> list[list[str]]:
    if "prepositionalAdjunct" not in _SYNTAX[entry.frame]:
        return []
    return [
        [
            f"<#{name}-prepositionalAdjunct> synsem:marker [ a ontolex:LexicalEntry",
            "lexinfo:partOfSpeech lexinfo:preposition",
            f"ontolex:canonicalForm [ {_written(preposition, entry.language)} ] ]",
        ]
        for preposition in entry.word.prepositions
    ]
