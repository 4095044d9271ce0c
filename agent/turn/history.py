"""What a conversation keeps of a turn, and what the model is told of it."""

from dataclasses import replace

from ...grammar import Grammar
from ...grammar.language.pack import pack
from ...grammar.understanding import Understanding
from ...kg.pairs.loading import Pair
from ...kg.support.folding import fold
from ..turn_state import Memory, State

_TURNS_KEPT = 2
_QUERY_LENGTH_KEPT = 4_000


def remembered(grammar: Grammar, state: State) -> Memory:
    """A turn without a result leaves the thread where it was."""
    before, turn = state.get("memory", {}), state["turn"]
    memory: Memory = {**before, "language": turn.language}
    plan, result = state.get("plan"), state.get("result")
    if "understanding" in state and (result or not plan):
        memory["context"] = state["understanding"].context
    if plan and result:
        # "The second one" is the second that was shown.
        shown = replace(result, json=turn.results or result.json)
        memory["context"] = grammar.remember(memory.get("context", {}), shown, plan.reading)
        memory["pair_question"] = turn.details.stand_alone if plan.reuse else None
        question = turn.details.understood or ("" if plan.route == "user" else state["message"])
        history = [*before.get("history", []), (question, plan.sparql)]
        # Older turns are no help with a query too long to show.
        fits = len(plan.sparql) <= _QUERY_LENGTH_KEPT
        memory["history"] = history[-_TURNS_KEPT:] if fits else []
    return memory


def history_for(message: str, understanding: Understanding, memory: Memory) -> list[Pair]:
    """A complete question gets none, since a model merges what it is shown."""
    if not _leans_on_earlier_turns(message, understanding):
        return []
    return [Pair(question, sparql) for question, sparql in memory.get("history", [])]


def _leans_on_earlier_turns(message: str, understanding: Understanding) -> bool:
    words, function_words = fold(message).split(), pack(understanding.language)
    openings = (" ".join(words[:length]) for length in (1, 2, 3, 4))
    return (
        all(mention.kind == "property" for mention in understanding.mentions)
        or any(
            function_words.value(opening, category) is not None
            for opening in openings
            for category in ("instead", "only", "sort")
        )
        or any(
            function_words.value(word, "anaphor") not in (None, "place")
            and function_words.value(word, "article") is None
            for word in words
        )
    )
