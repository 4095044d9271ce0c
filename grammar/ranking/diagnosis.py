"""Messages that are not questions, and the honest reason why a question has no reading."""

from itertools import groupby

from ...kg.support.folding import fold
from ..language.concepts import INDIVIDUALS, concept_index
from ..language.pack import Pack
from ..language.tokens import tokenize
from ..parsing.sentence import Parse
from ..understanding import Outcome

_SMALL_TALK = {"greeting": Outcome.GREETING, "thanks": Outcome.THANKS, "help": Outcome.HELP}


def small_talk(text: str, pack: Pack) -> Outcome | None:
    """The last of "hello", "thanks" or "help", if the text holds nothing else."""
    keys, outcome = fold(text).split(), None
    while keys:
        for size in range(min(len(keys), 8), 0, -1):
            classes = {
                category for category, _ in pack.function_words.get(" ".join(keys[:size]), ())
            }
            if spoken := classes & _SMALL_TALK.keys():
                outcome = _SMALL_TALK[min(spoken)]
            if spoken or "filler" in classes:
                keys = keys[size:]
                break
        else:
            return None
    return outcome


def asks_to_write(text: str, pack: Pack) -> bool:
    keys = [token.key for token in tokenize(text) if token.key]
    while keys and keys[0] not in pack.writing_verbs:
        sizes = (n for n in (3, 2, 1) if pack.value(" ".join(keys[:n]), "filler") is not None)
        if (size := next(sizes, None)) is None:
            return False
        keys = keys[size:]
    return len(keys) > 1


def diagnose(parse: Parse) -> tuple[Outcome, tuple[str, ...]]:
    sentence, pack = parse.scan.sentence, parse.composer.words.pack
    index = concept_index(pack.language)
    found: dict[Outcome, list[str]] = {
        Outcome.UNKNOWN_NAME: [],
        Outcome.NOT_RECORDED: [],
        Outcome.UNKNOWN_WORDS: [],
    }
    for _, run in groupby(enumerate(parse.scan.unknown), key=lambda pair: pair[1] - pair[0]):
        positions = [position for _, position in run]
        start, end = positions[0], positions[-1] + 1
        tokens, words = sentence.tokens[start:end], sentence.words(start, end)
        concepts = index.evoked(words) or [e for token in tokens for e in index.evoked(token.text)]
        capitals = sum(token.capitalised for token in tokens[start == 0 :])
        is_name = (start, end) in sentence.quoted or capitals > pack.capitalises_nouns
        if any(e.concept.startswith(INDIVIDUALS) for e in concepts) or (
            is_name and not index.evoked(words)
        ):
            found[Outcome.UNKNOWN_NAME].append(words)
        else:
            found[Outcome.NOT_RECORDED if concepts else Outcome.UNKNOWN_WORDS].append(words)
    return next(
        ((outcome, tuple(words)) for outcome, words in found.items() if words),
        (Outcome.NO_PARSE, ()),
    )
