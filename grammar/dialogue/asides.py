"""The small talk around a question: "Hi, I'm new here. Which rivers cross Peru? Thanks!" """

import re
from collections.abc import Callable

from ..language.pack import Pack
from ..language.tokens import sentences, tokenize
from ..parsing.scanner import Scan, WordLeaf
from ..ranking.diagnosis import small_talk

_CLAUSE_END = re.compile(r"\s*(?:[,:;.]|\s[-–—]|—)\s+")
_ASKING = ("wh", "which", "how_many", "how", "request", "exists")
# Words that show a sentence to be about the speaker or the chat, and not about the graph.
_PERSONAL = ("we", "greeting", "thanks", "chat")
# Words with which a sentence may narrow or change the question beside it.
_OPERATORS = {
    *("only", "except", "without", "leave_out", "sort", "direction", "limit"),
    *("most", "greatest", "latest", "superlative", "comparative", "per"),
    *("function", "how_many", "number_of", "year", "date", "period", "quoted", "unit"),
}


def split_asides(text: str, pack: Pack, scan: Callable[[str], Scan]) -> tuple[list[str], list[str]]:
    """The sentences to read, and the asides. Greetings and thanks are in neither."""
    parts = [part for part in sentences(text) if not small_talk(part, pack)]
    kept, asides = [], []
    for part in parts:
        if len(parts) > 1 and _is_aside(part, pack, scan):
            asides.append(part)
            continue
        for end in reversed(list(_CLAUSE_END.finditer(part))[:3]):
            before, after = part[: end.start()], part[end.end() :]
            if _opens_question(after, pack) and _is_aside(before, pack, scan):
                asides += [before] * bool(scan(before).unknown)
                part = after
                break
        kept.append(part)
    return (kept, asides) if kept else (parts, [])


def _opens_question(text: str, pack: Pack) -> bool:
    keys = [token.key for token in tokenize(text)[:4]]
    openings = (" ".join(keys[:size]) for size in range(1, len(keys) + 1))
    kinds = (*_ASKING, "be", "do", "filler")
    return any(pack.value(opening, kind) is not None for opening in openings for kind in kinds)


def _is_aside(text: str, pack: Pack, scan: Callable[[str], Scan]) -> bool:
    """It speaks of the speaker, and has no name, number, operator or class of the graph."""
    found = scan(text)
    tokens, categories = found.sentence.tokens, {leaf.category for leaf in found.leaves}
    if categories.isdisjoint(_PERSONAL) or not categories.isdisjoint(_OPERATORS):
        return False
    if any(token.text[0].isdigit() for token in tokens):
        return False
    if not pack.capitalises_nouns and any(tokens[at].capitalised for at in found.unknown if at):
        return False
    return not any(
        (leaf.category == "name" and not leaf.guess and leaf.cost < 1)
        or (
            isinstance(leaf, WordLeaf)
            and leaf.category in ("class", "noun", "adjective")
            and leaf.is_sure
        )
        or (leaf.category == "anaphor" and leaf.value == "each")
        for leaf in found.leaves
    )
