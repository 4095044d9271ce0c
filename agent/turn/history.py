"""What a conversation keeps of a turn, and what the model is told of it."""

from dataclasses import replace

from ...grammar import Grammar
from ...kg.pairs.loading import Pair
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
        question = turn.details.understood or plan.meaning
        question = question or ("" if plan.route == "user" else state["message"])
        history = [*before.get("history", []), [question, plan.sparql]]
        # Older turns are no help with a query too long to show.
        fits = len(plan.sparql) <= _QUERY_LENGTH_KEPT
        memory["history"] = history[-_TURNS_KEPT:] if fits else []
    return memory


def history_of(memory: Memory) -> list[Pair]:
    return [Pair(question, sparql) for question, sparql in memory.get("history", [])]
