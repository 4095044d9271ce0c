"""A turn, as one LangGraph graph. Every face runs it.

message ─▶ parse ── SPARQL, a pair or a sure reading ─────▶ execute ─▶ reply
             │ none                                          ▲  │
             ├─▶ consult ── a small model picks a reading ───┤  │ the model's query failed,
             ▼      │ none                                   │  │ or found nothing
          retrieve ◀┘                                        │  │
             └──────▶ generate ─────────────────▶ repair ────┘  │
                       ▲  ▲ │ it calls tools        │           │
                       │  │ ▼                       │           │
                       │ look_up                    │           │
                       └─────────── the cause ──────┴───────────┘  3 tries
"""

from langgraph.graph import END, START, StateGraph

from ..turn_state import State
from .steps import Steps


def turn_graph(steps: Steps) -> StateGraph[State]:
    def after_parse(state: State) -> str:
        if state.get("plan"):
            return "execute"
        if state.get("consults"):
            return "consult"
        return "retrieve" if state.get("question") else "reply"

    def after_consult(state: State) -> str:
        if state.get("plan"):
            return "execute"
        return "reply" if state.get("setback") else "retrieve"

    def unless_set_back(state: State) -> str:
        return "reply" if state.get("setback") else "on"

    def after_generate(state: State) -> str:
        if state.get("setback"):
            return "reply"
        return "look_up" if steps.may_look_up(state) else "repair"

    def after_repair(state: State) -> str:
        if state.get("setback"):
            return "reply"
        return "execute" if state.get("plan") else "generate"

    def after_execute(state: State) -> str:
        return "reply" if state.get("result") or state.get("setback") else "generate"

    graph = StateGraph(State)
    for name in (
        "parse",
        "consult",
        "retrieve",
        "generate",
        "look_up",
        "repair",
        "execute",
        "reply",
    ):
        graph.add_node(name, steps.node(name))
    graph.add_edge(START, "parse")
    graph.add_conditional_edges("parse", after_parse, ["execute", "consult", "retrieve", "reply"])
    graph.add_conditional_edges("consult", after_consult, ["execute", "retrieve", "reply"])
    graph.add_conditional_edges("retrieve", unless_set_back, {"on": "generate", "reply": "reply"})
    graph.add_conditional_edges("generate", after_generate, ["look_up", "repair", "reply"])
    graph.add_edge("look_up", "generate")
    graph.add_conditional_edges("repair", after_repair, ["execute", "generate", "reply"])
    graph.add_conditional_edges("execute", after_execute, ["reply", "generate"])
    graph.add_edge("reply", END)
    return graph
