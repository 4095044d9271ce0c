"""For a capable model: what the words of a question may name, with the real values of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...kg.names.matches import Match
from ...kg.profile.partitions import UNTYPED
from ...kg.rdf.terms import Iri
from ...kg.support.folding import fold
from ...kg.view.view import VIEW
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.descriptions import Describer
from ..grounding.question import Found, Mention, Question

MAX_NAME_WORDS = 10
MAX_NAMES = 8
CANDIDATES = 5
FIRST_CHARACTERS = 1400
OTHER_CHARACTERS = 300
SUBCLASSES_SHOWN = 12
_MARKS = "?!.,;:¿¡\"'“”„«»‘’()"


def with_more_names(question: Question, catalogue: Catalogue) -> Question:
    """With the names that the grammar passed over, or could not see in another language."""
    words = [it.strip(_MARKS) for it in question.text.replace("'", "' ").split()][:150]
    spans = [
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1)
    ]
    # Nearly any short word is the name of something.
    found = catalogue.names.exact([it for it in spans if len(it) > 4 or not it.islower()][1:])
    whole = [f" {fold(name)} " for name, matches in found.items() if matches]

    def is_noise(mention: Mention) -> bool:
        """A small word, or words that are only a part of some name and hold a whole one."""
        key = f" {fold(mention.words)} "
        hides_name = key not in whole and any(name in key for name in whole)
        is_small = len(mention.words) < 4 and mention.words.islower()
        return is_small or (hides_name and mention.kind in ("entity", "value"))

    mentions = [it for it in question.mentions if not is_noise(it)]
    codes = [it for it in words if it.isupper()]
    for word in (*question.unknown, *codes)[:MAX_NAMES]:
        if len(word) > 2 and not found.get(word):
            found[word] = catalogue.names.partial(word, 3) or catalogue.names.similar(word, 2)
    more = [_mention(name, it) for name, matches in found.items() for it in matches[:CANDIDATES]]
    return replace(question, mentions=[*mentions, *more])


def name_texts(question: Question, describer: Describer) -> list[str]:
    groups = question.alternatives("entity", "value", "class", "property")
    things = {
        words: kept
        for words, group in groups.items()
        if (kept := [it for it in group if it.kind in ("entity", "value")])
    }
    ranked = sorted(things, key=lambda it: (groups[it][0] is not things[it][0], -len(it)))
    texts = [_things(words, things[words], describer) for words in ranked[:MAX_NAMES]]
    terms = (_terms(words, group, describer) for words, group in groups.items())
    return [*filter(None, terms), *texts]


def _mention(words: str, match: Match) -> Found:
    kind = "entity" if isinstance(match.term, Iri) else "value"
    return Found(words, match.term, kind, match.property)


def _things(words: str, group: Sequence[Mention], describer: Describer) -> str:
    names = describer.catalogue.names
    whole = {it.term for matches in names.exact([words]).values() for it in matches}
    count = f"is the name of {len(whole)} things or values" if whole else "is no whole name"
    lines = [f"{quoted(words)} {count}. Candidates:"]
    for at, mention in enumerate(group[: CANDIDATES if whole or not words.islower() else 2]):
        if isinstance(mention.term, Iri):
            size = OTHER_CHARACTERS if at or not whole else FIRST_CHARACTERS
            lines.append(describer.thing(mention.term.value, size))
        else:
            lines.append(describer.value(mention.term, mention.property))
    return "\n- ".join(lines)


def _terms(words: str, group: Sequence[Mention], describer: Describer) -> str:
    terms = [it for it in group if it.kind in ("class", "property")][:3]
    said = " or ".join(_said(terms, describer))
    return f"{quoted(words)} may be {said}" if said else ""


def _said(terms: Sequence[Mention], describer: Describer) -> Iterator[str]:
    catalogue = describer.catalogue
    for mention in terms:
        iri = mention.term.value
        below = catalogue.subclasses(iri) if mention.kind == "class" else []
        shown = [
            *map(catalogue.short, below[:SUBCLASSES_SHOWN]),
            *"…"[: len(below) > SUBCLASSES_SHOWN],
        ]
        narrower = f" (members also have the subclasses {', '.join(shown)})" if below else ""
        if iri.startswith(VIEW):
            yield f"the path {quoted(catalogue.label(iri))}"
        elif iri != UNTYPED:
            yield f"the {mention.kind} {describer.named([mention.term])[0]}{narrower}"
