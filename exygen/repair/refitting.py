"""Small changes to a query whose patterns cannot match, of which just one may make it fit."""

from collections.abc import Iterator

from ...kg.rdf.terms import Iri, write_term
from ...kg.sparql.editing import constants, edited, replacing, term_tokens
from ...kg.sparql.tokens import Kind
from ..grounding.question import Question

_NODES = (Kind.VARIABLE, Kind.NAME, Kind.IRI)


def with_namesakes(sparql: str, question: Question) -> Iterator[str]:
    """With another meaning of the same words: the river for the state of that name."""
    places = constants(sparql)
    for group in question.alternatives("entity", "property", "class").values():
        for old in group:
            tokens = [token for token, term in places if term == old.term]
            for new in group if tokens else ():
                if new is not old and new.kind == old.kind and isinstance(new.term, Iri):
                    yield edited(sparql, (replacing(t, write_term(new.term)) for t in tokens))


def with_one_reversed(sparql: str) -> Iterator[str]:
    """With the subject and the object of one triple pattern exchanged."""
    tokens = term_tokens(sparql)
    for at in range(len(tokens) - 4):
        before, subject, predicate, target, after = tokens[at : at + 5]
        whole = before.text in ("{", ".", "}") and after.key in (".", "}", "FILTER")
        if whole and predicate.kind in _NODES[1:] and {subject.kind, target.kind} <= {*_NODES}:
            yield edited(sparql, [replacing(subject, target.text), replacing(target, subject.text)])
