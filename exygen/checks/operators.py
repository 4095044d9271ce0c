"""Whether a query counts, negates, ranks and compares where its question does."""

import re
from collections.abc import Iterator

from ...kg.rdf.terms import Literal
from ...kg.sparql.tokens import Kind
from ..grounding.catalogue import quoted
from ..grounding.operator_words import Cue, cues, wants_yes_or_no, without
from ..grounding.question import Question
from .patterns import Outline

_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*")
_ORDERS = ("<", ">", "<=", ">=")
_WANTED = {
    Cue.COUNT: "COUNT",
    Cue.NEGATION: "FILTER NOT EXISTS or !=",
    Cue.GREATEST: "ORDER BY DESC(...) with LIMIT, or MAX",
    Cue.LEAST: "ORDER BY ASC(...) with LIMIT, or MIN",
    Cue.MORE: "a FILTER with >",
    Cue.LESS: "a FILTER with <",
    Cue.AVERAGE: "AVG",
    Cue.SUM: "SUM",
}
_UNWANTED = _WANTED | {Cue.COMPARISON: "a comparison", Cue.ALTERNATIVE: "UNION or ||"}
# Any of these words allows the operator.
_ALLOWED_BY = {
    Cue.COUNT: {Cue.COUNT, Cue.SUM},
    Cue.NEGATION: {Cue.NEGATION},
    Cue.GREATEST: {Cue.GREATEST, Cue.EXTREME},
    Cue.LEAST: {Cue.LEAST, Cue.EXTREME},
    Cue.COMPARISON: {Cue.MORE, Cue.LESS, Cue.COMPARISON},
    Cue.AVERAGE: {Cue.AVERAGE},
    Cue.SUM: {Cue.SUM, Cue.COUNT},
    Cue.ALTERNATIVE: {Cue.ALTERNATIVE},
}


def operators_of(outline: Outline) -> set[Cue]:
    keys = outline.keys
    ranked = outline.uses("LIMIT") and outline.uses("ORDER")
    descending = ranked and keys[keys.index("ORDER") + 2] == "DESC"
    comparing = outline.uses(*_ORDERS)
    present = {
        Cue.COUNT: outline.uses("COUNT"),
        Cue.NEGATION: outline.uses("NOT", "MINUS", "!", "!="),
        Cue.GREATEST: descending or outline.uses("MAX"),
        Cue.LEAST: (ranked and not descending) or outline.uses("MIN"),
        Cue.MORE: _compares(outline, (">", ">=")),
        Cue.LESS: _compares(outline, ("<", "<=")),
        Cue.COMPARISON: comparing,
        Cue.AVERAGE: outline.uses("AVG"),
        Cue.SUM: outline.uses("SUM"),
        Cue.ALTERNATIVE: outline.uses("UNION", "||"),
    }
    return {cue for cue, holds in present.items() if holds}


def cues_of(question: Question) -> dict[Cue, str]:
    return cues(question.text, question.language, question.names())


def missing_operators(outline: Outline, question: Question, *, numeric: bool) -> Iterator[str]:
    """`numeric` says that a stored number is selected: "how many people" needs no COUNT."""
    present, found = operators_of(outline), cues_of(question)
    termed = " ".join(words.lower() for words in question.alternatives("class", "property"))
    in_terms = cues(termed, question.language)
    for cue, words in found.items():
        if cue not in _WANTED or cue in present or _met_otherwise(cue, present, outline, numeric):
            continue
        # "Highest point" may be the name of a property.
        if cue not in in_terms or not _in_a_name(words, question):
            yield f"The question says {quoted(words)}, so the query needs {_WANTED[cue]}."
    wanted = wants_yes_or_no(question.text, question.language)
    if wanted is False and outline.form == "ASK":
        yield "The question does not ask for a yes or a no. Use SELECT."


def added_operators(outline: Outline, question: Question) -> Iterator[str]:
    found, present = cues_of(question).keys(), operators_of(outline)
    if found & {Cue.GREATEST, Cue.LEAST, Cue.EXTREME, Cue.MORE, Cue.LESS}:
        present.discard(Cue.COUNT)
    if Cue.COMPARISON in present and not outline.uses("LIMIT"):
        present -= {Cue.GREATEST, Cue.LEAST}  # higher than the highest of its values
    for cue in sorted(present & _ALLOWED_BY.keys()):
        if found.isdisjoint(_ALLOWED_BY[cue]):
            yield f"The question does not ask for {_UNWANTED[cue]}. Leave it out."
    ranked = found & {Cue.GREATEST, Cue.LEAST, Cue.EXTREME}
    if outline.uses("LIMIT", "OFFSET") and not (outline.uses("ORDER") and ranked):
        yield "The question asks for all the rows. Leave out LIMIT."
    if wants_yes_or_no(question.text, question.language) and outline.form != "ASK":
        yield "The question asks for a yes or a no. Use ASK."


def unmet_hints(outline: Outline, question: Question) -> Iterator[str]:
    """For the words that may call for an operator, which only a capable model can judge."""
    found, present = cues_of(question), operators_of(outline)
    met = {
        Cue.EXTREME: (present & {Cue.GREATEST, Cue.LEAST, Cue.COMPARISON}, "ORDER BY with LIMIT"),
        Cue.ORDER: (outline.uses("ORDER"), "ORDER BY"),
        Cue.ALTERNATIVE: (outline.uses("UNION", "||", "IN", "VALUES"), "UNION"),
        Cue.EACH: (len(set(outline.selected)) > 1, "a row for each, with two columns"),
    }
    for cue, (holds, wanted) in met.items():
        if cue in found and not holds and not _in_a_name(found[cue], question):
            yield f"The question says {quoted(found[cue])}, so the query needs {wanted}."


def missing_numbers(outline: Outline, question: Question) -> Iterator[str]:
    written = {_digits(text) for text in _numbers_in(outline)}
    ranks = {_digits(str(int(t) + 1)) for t in _numbers_in(outline) if t.isdecimal()}
    for number in numbers_asked(question):
        if _digits(number) not in written | (ranks if outline.uses("OFFSET") else set()):
            yield f"The query ignores the number {number}."


def added_numbers(outline: Outline, question: Question) -> Iterator[str]:
    said = " ".join([question.text, *(pair.sparql for pair in question.history)])
    allowed = {_digits(number) for number in _NUMBER.findall(said)}
    allowed |= {_digits(m.term.value) for m in question.mentions if isinstance(m.term, Literal)}
    for before, token in zip(outline.keys, outline.tokens[1:], strict=False):
        single = before == "LIMIT" and token.text == "1"
        if token.kind is Kind.NUMBER and not single and _digits(token.text) not in allowed:
            yield f"The question does not name the number {token.text}."


def _compares(outline: Outline, marks: tuple[str, str]) -> bool:
    """Between two variables, either mark can say either thing."""
    triples = zip(outline.tokens, outline.tokens[1:], outline.tokens[2:], strict=False)
    return any(
        mark.text in (marks if Kind.NUMBER is right.kind else _ORDERS) for _, mark, right in triples
    )


def _met_otherwise(cue: Cue, present: set[Cue], outline: Outline, numeric: bool) -> bool:
    negated = Cue.NEGATION in present and Cue.COMPARISON in present
    return {
        Cue.COUNT: numeric,
        Cue.SUM: numeric or Cue.COUNT in present,
        Cue.AVERAGE: "/" in outline.keys and Cue.COUNT in present,
        Cue.NEGATION: outline.uses("<=", ">=", "FALSE", "0"),
        Cue.MORE: negated or outline.uses("<="),
        Cue.LESS: negated or outline.uses(">="),
    }.get(cue, negated)


def _in_a_name(words: str, question: Question) -> bool:
    """Whether the words are only a part of a term's name."""
    phrases = [phrase for phrase in question.alternatives("class", "property") if " " in phrase]
    return words not in without(question.text, phrases)


def numbers_asked(question: Question) -> list[str]:
    text = question.text
    for name in question.names():
        text = re.sub(re.escape(name), " ", text, flags=re.IGNORECASE)
    return [number for number in _NUMBER.findall(text) if _digits(number) not in ("", "1")]


def _numbers_in(outline: Outline) -> list[str]:
    texts = (token.text for token in outline.tokens if token.kind in (Kind.NUMBER, Kind.STRING))
    return [number for text in texts for number in _NUMBER.findall(text)]


def _digits(number: str) -> str:
    """The significant digits, which "2.5 million" and 2500000 share."""
    return re.sub(r"\D", "", number).strip("0")
