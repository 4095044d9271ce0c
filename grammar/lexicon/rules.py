"""The lexicalized rules of an entry: the pack's templates with its word in their slot."""

from ..language.entry import Entry, Form, Frame
from ..language.inflection import inflector
from ..language.pack import pack

_VERB = {"verb": Form.PRESENT, "participle": Form.PARTICIPLE}
_SLOTS = {
    Frame.CLASS_NOUN: {"class": Form.SINGULAR},
    Frame.NOUN_PP: {"noun": Form.SINGULAR},
    Frame.TRANSITIVE: _VERB,
    Frame.INTRANSITIVE_PP: _VERB,
    Frame.ADJECTIVE: {"adjective": Form.POSITIVE},
    Frame.GRADABLE: {
        form.value: form for form in (Form.POSITIVE, Form.COMPARATIVE, Form.SUPERLATIVE)
    },
    Frame.PREPOSITION: {"prep": Form.SINGULAR},
    Frame.NAME: {"name": Form.SINGULAR},
}


def rules_of(entry: Entry) -> list[str]:
    """One line a template, the plainest of each phrase first."""
    forms = inflector(entry.language).forms(entry.word, entry.frame)
    # "Be born" has only its participle, and "grande" no superlative of its own.
    words = {
        symbol: texts[0]
        for symbol, form in _SLOTS[entry.frame].items()
        if (texts := forms.get(form) or (symbol == "verb" and forms.get(Form.PARTICIPLE)))
    }
    found: dict[str, dict[str, float]] = {}
    for template in pack(entry.language).templates:
        if not words.keys().isdisjoint(template.symbols):
            parts = (_shown(part, entry, words) for part in template.text.lstrip("^").split())
            rules = found.setdefault(template.category, {})
            rules.setdefault(" ".join(filter(None, parts)), template.cost)
    return [
        f"{category} → {rule}"
        for category, rules in found.items()
        for rule in sorted(rules, key=lambda rule: (rules[rule], len(rule)))
    ]


def _shown(part: str, entry: Entry, words: dict[str, str]) -> str:
    if part.startswith("~") or "=" in part:
        return ""
    name, _, alternatives = part.removesuffix("?").rpartition(":")
    symbols = alternatives.split("|")
    if own := next((words[symbol] for symbol in symbols if symbol in words), None):
        return own
    is_optional = part.endswith("?")
    if name == "preposition" and entry.frame is Frame.TRANSITIVE and is_optional:
        return ""
    governed = [word for word in entry.word.prepositions if word]
    is_governed = governed and (name == "preposition" or symbols == ["of"])
    text = "|".join(governed) if is_governed else f"<{alternatives}>"
    return f"[{text}]" if is_optional else text
