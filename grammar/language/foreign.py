"""Whether a message that the grammar could not read is in a language without a pack."""

from collections.abc import Iterable

from ...kg.support.folding import fold
from .dictionary import is_real_word
from .pack import LANGUAGES, pack
from .tokens import tokenize

# In log likelihood, over the best of the packs' languages. Less may be a typo or a loanword.
_LEAD = 12.0
_LEAST_STRANGE_SHARE = 0.3
_SHORT_WORD = 3
# These resemble a pack's language written carelessly, and few people would ask in them.
_LOOKALIKES = ("an", "la", "oc", "lb", "vo", "eo", "ia", "wa", "fy")


def foreign_language(text: str, taken_for: str, known_words: Iterable[str]) -> str | None:
    """Its ISO 639-1 code. Names mislead a statistical detector, so they are left out."""
    tokens = tokenize(text)
    words = [it for at, it in enumerate(tokens) if it.key and not (at and it.capitalised)]
    known = {word for phrase in known_words for word in fold(phrase).split()}
    known |= {word for phrase in pack(taken_for).function_words for word in phrase.split()}
    strange = [it for it in words if it.key not in known and not it.key.isdigit()]
    # The detector takes most of a second to load, which a few unknown content words are not worth.
    foreign_function_word = any(len(it.key) <= _SHORT_WORD for it in strange)
    unlisted = sum(not is_real_word(it.text, taken_for) for it in strange)
    if not foreign_function_word and unlisted <= _LEAST_STRANGE_SHARE * len(words):
        return None
    import py3langid  # type: ignore[import-untyped]

    for name in (it.text for at, it in enumerate(tokens) if at and it.capitalised):
        text = text.replace(name, "", 1)
    scores: dict[str, float] = dict(py3langid.rank(text))
    others = (it for it in scores if len(it) == 2 and it not in (*LANGUAGES, *_LOOKALIKES))
    best = max(others, key=scores.__getitem__)
    of_packs = max(score for code, score in scores.items() if code in LANGUAGES)
    return best if scores[best] - of_packs > _LEAD else None
