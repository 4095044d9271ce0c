"""A verb with its complement, in each of the places where a question may need it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from ..language.entry import Form, Frame, Word
from ..language.inflection import inflector
from .phrasebook import Nominal, Phrasebook, coordinated


@dataclass(frozen=True, slots=True)
class Clause:
    """What is said of a thing. With a `subject`, the thing is the verb's object."""

    verb: Word
    complement: Nominal | str = ""
    preposition: str = ""
    negated: bool = False
    subject: Nominal | None = None
    # A shorter way to say it after a noun: "in France", "with a capital".
    short: str = ""
    # Whether it ends in a phrase that a following modifier could be taken to belong to.
    open_ended: bool = False
    alternatives: tuple[Clause, ...] = ()
    # Whether the complement only says when.
    dates: bool = False


def auxiliary(book: Phrasebook, name: str) -> Word:
    return Word(book.data["verbs"][name])


def passive(book: Phrasebook, verb: Word) -> Word | None:
    forms = inflector(book.language).forms(verb, Frame.TRANSITIVE)
    if Form.PRESENT not in forms or book.classified("reflexive", verb.lemma):
        return None
    # A dative object does not become the subject of a passive.
    if not any(verb.prepositions) and case_after(book, verb, "") == "dative":
        return None
    return Word(book.fill("verbs.passive", participle=forms[Form.PARTICIPLE][0]))


def negated(book: Phrasebook, clause: Clause, determiner: str = "no") -> Clause:
    complement, subject = clause.complement, clause.subject
    if subject and subject.determiner == "a":
        others = tuple(other.having("bare") for other in subject.others)
        subject = replace(subject.having("no_subject"), others=others)
        return replace(clause, subject=subject, negated=book.data["verbs"]["subject_concord"])
    if isinstance(complement, Nominal) and complement.determiner == "a" and not complement.others:
        concord = book.data["verbs"]["negative_concord"]
        return replace(clause, complement=complement.having(determiner), negated=concord, short="")
    return replace(clause, negated=True, short="")


def after_noun(book: Phrasebook, clauses: list[Clause]) -> str:
    """The short forms first, so that none seems to belong to a relative clause."""
    short = [c.short for c in clauses if c.short and not c.open_ended and not c.alternatives]
    rest = [c for c in clauses if not c.short or c.open_ended or c.alternatives]
    if len(rest) == 1 and rest[0].short and not rest[0].alternatives:
        short.append(rest.pop().short)
    parts = [short[0]] if short else []
    for before, text in pairwise(short):
        preposition, _, other = text.partition(" ")
        alike = before.split()[0] == preposition
        parts.append(book.fill("phrase.and", first="", last=other) if alike else text)
    if rest:
        parts.append(book.fill("clause.set_off", clauses=all_spoken(book, rest, "relative")))
    return " ".join(parts)


def all_spoken(book: Phrasebook, clauses: list[Clause], place: str) -> str:
    """Brackets show the reach of an "or" among "and"s."""
    texts = [spoken(book, clause, place) for clause in clauses]
    if len(texts) > 1:
        texts = [f"({t})" if c.alternatives else t for c, t in zip(clauses, texts, strict=True)]
    return book.listed(texts, "and")


def merged(book: Phrasebook, clauses: list[Clause]) -> list[Clause]:
    """A verb is said once: "border Peru and Chile", "died in Rome before 1900"."""
    found: list[Clause] = []
    for clause in sorted(clauses, key=lambda clause: clause.dates):
        for position, first in enumerate(found):
            if joined := _joined(book, first, clause):
                found[position] = joined
                break
        else:
            found.append(clause)
    return found


def _joined(book: Phrasebook, first: Clause, second: Clause) -> Clause | None:
    one, two = first.complement, second.complement
    if (
        any(c.subject or c.negated or c.alternatives or c.open_ended for c in (first, second))
        or _conjugated(book, first.verb) != _conjugated(book, second.verb)
        or not isinstance(one, Nominal)
        or (one.others and one.conjunction != "and")
    ):
        return None
    if second.dates and isinstance(two, str):
        return replace(first, complement=one.followed_by(two), short="", open_ended=True)
    is_alike = first.preposition == second.preposition and not first.short
    if is_alike and isinstance(two, Nominal) and not two.others:
        return replace(first, complement=coordinated([one, two], "and"))
    return None


def spoken(book: Phrasebook, clause: Clause, place: str, **slots: str | Nominal) -> str:
    """The clause as a "main" or "relative" one, or as the question "whether" it holds."""
    parts = _conjugated(book, clause.verb)
    case = case_after(book, clause.verb, clause.preposition)
    complement = clause.complement
    if isinstance(complement, Nominal):
        numbers = [complement]
        if clause.verb == auxiliary(book, "be") and complement.determiner in ("a", "not_a"):
            numbers.append(complement.having(complement.determiner, plural=True))
        complement = f"[{'|'.join(book.say(phrase, case) for phrase in numbers)}]"
    key = place
    if clause.subject:
        key = f"{place}_object" + "_of_preposition" * bool(clause.preposition)
        parts = {name: book.as_subject(text, clause.subject) for name, text in parts.items()}
        slots |= {"subject": clause.subject, "relative": f"[{book.form('relative', case)}]"}
    if isinstance(asked := slots.get("asked"), Nominal):
        slots["asked"] = book.say(asked, case)
    negation = book.data["verbs"]["negation"] * clause.negated
    is_late = "{late_negation}" in book.data["clause"][key] and _has_named_object(book, clause)
    text = book.fill(
        f"clause.{key}",
        **parts,
        **slots,
        verb=parts["denied" if clause.negated else "finite"],
        negation=negation * (not is_late),
        late_negation=negation * is_late,
        preposition=clause.preposition,
        complement=complement if clause.subject else f"{clause.preposition} {complement}",
    )
    others = (spoken(book, other, place, **slots) for other in clause.alternatives)
    return book.listed([text, *others], "or")


def _has_named_object(book: Phrasebook, clause: Clause) -> bool:
    complement = clause.complement
    is_name = isinstance(complement, Nominal) and complement.determiner in ("none", "name")
    return is_name and not clause.preposition and clause.verb != auxiliary(book, "be")


def case_after(book: Phrasebook, verb: Word, preposition: str) -> str:
    return book.classified("case", f"{verb.lemma.replace('|', '')} +{preposition}")


@lru_cache(5_000)
def _conjugated(book: Phrasebook, verb: Word) -> dict[str, str]:
    lemma = verb.lemma.replace("|", "")
    forms = inflector(book.language).forms(verb, Frame.TRANSITIVE)
    infinitive = forms.get(Form.INFINITIVE, (lemma,))[0]

    def first(form: Form) -> list[str]:
        return forms.get(form, (lemma,))[0].split()

    singular, *rest = first(Form.PRESENT)
    past = [text.split()[0] for text in forms.get(Form.PAST, (lemma,))]
    predicate = book.rewritten("without_copula", lemma)
    participle = " ".join(first(Form.PARTICIPLE))
    slots = {
        "infinitive": infinitive,
        "singular": singular,
        "plural": first(Form.PRESENT_PLURAL)[0],
        "past": past[0],
        "past_plural": next((p for p in past if book.classified("past_plural", p)), past[0]),
        "participle": participle,
        "agreeing_participle": book.rewritten("predicative", participle),
        "predicate": book.rewritten("predicative", predicate) if predicate != lemma else "",
        "rest": " ".join(rest),
        "prefix": " ".join(rest) + " " * (" " in infinitive),
        "reflexive": book.classified("reflexive", lemma),
    }
    patterns = book.data["conjugations"][book.classified("conjugation", lemma)]
    parts = {name: book.format(pattern, **slots) for name, pattern in patterns.items()}
    denied = book.format(book.data["verbs"]["denied"], **parts)
    return parts | {"denied": denied}
