"""Which language a message is in.

Statistical detectors misjudge short questions with foreign names, so function words, the general
vocabulary and the last turn decide.
"""

from functools import cache

from .concepts import concept_index
from .pack import LANGUAGES, pack
from .tokens import Token, tokenize

_CLEAR_LEAD = 1.5
_LAST_TURN_BONUS = 0.4
# Classes whose words are the same in several languages, or often part of a name.
_NO_EVIDENCE = {
    "month",
    "title",
    "ordinal_ending",
    "decade_ending",
    "number_word",
    "request_particle",
    "possessive",
    "top",
}
_TELLING = {
    "wh",
    "which",
    "how_many",
    "how",
    "request",
    "be",
    "have",
    "exists",
    "greeting",
    "thanks",
    "help",
}


def likely_languages(text: str, last: str | None = None) -> list[str]:
    """The languages that the text could be in, the likeliest first."""
    tokens = tokenize(text)[:80]
    scores = {code: _function_word_score(tokens, code) for code in LANGUAGES}
    if last in scores:
        scores[last] += _LAST_TURN_BONUS
    close = _close(scores)
    if len(close) > 1:
        for code in close:
            index = concept_index(code)
            scores[code] += sum(len(t.key) > 3 and bool(index.evoked(t.text)) for t in tokens)
    return _close({code: scores[code] for code in close})


def _close(scores: dict[str, float]) -> list[str]:
    ranked = sorted(scores, key=lambda code: -scores[code])
    return [code for code in ranked if scores[code] > scores[ranked[0]] - _CLEAR_LEAD]


def _function_word_score(tokens: list[Token], language: str) -> float:
    evidence = _evidence(language)
    keys, weights = [token.key for token in tokens], [0.0] * len(tokens)
    for start, token in enumerate(tokens):
        for end in range(start + 1, min(len(tokens), start + 5) + 1):
            if (weight := evidence.get(key := " ".join(keys[start:end]))) is not None:
                weight = 0.3 if start and token.capitalised else weight
                weight *= 0.6 if len(key) == 1 else 1.0
                weights[start:end] = [max(known, weight) for known in weights[start:end]]
    return sum(weights)


@cache
def _evidence(language: str) -> dict[str, float]:
    """How much each function word says for its language."""
    classes = {
        key: {category for category, _ in senses} - _NO_EVIDENCE
        for key, senses in pack(language).function_words.items()
    }
    return {key: 1.0 + 0.6 * bool(own & _TELLING) for key, own in classes.items() if own}
