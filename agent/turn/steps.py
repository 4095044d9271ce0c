"""The nodes of the turn's graph."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace

from ...exygen.generation.advice import loading
from ...grammar.understanding import Outcome
from ...kg.errors import (
    EndpointError,
    LexygenError,
    QueryError,
    QueryRefusedError,
    QuerySyntaxError,
)
from ...kg.support.stopping import Stopped, raise_if_stopped
from ..config import limits
from ..knowledge.parts import Knowledge
from ..reply.composing import compose
from ..turn_record import Attempt
from ..turn_state import Memory, Plan, Setback, State
from .consulting import Consultation
from .history import remembered
from .model_queue import ModelQueue, QueueFullError
from .progress import Progress
from .routing import parse

PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)


class Steps:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._model_queue = ModelQueue(limits.MODEL_QUEUE)

    def node(self, name: str) -> Callable[..., State]:
        step: Callable[[State], State] = getattr(self, name)

        def watched(state: State) -> State:
            raise_if_stopped()
            if progress := PROGRESS.get():
                progress.report(name)
            return step(state)

        return watched

    def parse(self, state: State) -> State:
        memory = Memory(language=state["language"]) | state.get("memory", {})
        by_model = state.get("by_model", False)
        return {
            **parse(self._knowledge, state["message"], memory, by_model),
            "attempts": [],
            "look_ups": [],
        }

    def consult(self, state: State) -> State:
        """Whatever goes wrong with the model, the grammar's choices or its decline still stand."""
        update = self._queued(lambda: self._consulted(state))
        if (setback := update.get("setback")) and setback.key.startswith("error."):
            return {"setback": Setback("note.model_unavailable", setback.cause)}
        return update

    def _consulted(self, state: State) -> State:
        knowledge, question, unread = self._knowledge, state["question"], state["understanding"]
        route = knowledge.model_route
        if knowledge.serving and (progress := loading(route.model)) is not None:
            return {"setback": Setback("note.model_loading", f"{progress:.0%}")}
        consultation = Consultation(knowledge, state["message"], state["language"])
        foreign, stands_alone = bool(question.foreign), not question.history
        if answer := consultation.of(unread, foreign=foreign, stands_alone=stands_alone):
            return answer
        # Its last resort is a query of its own, which it can write only from known words.
        writes = unread.outcome is Outcome.NO_PARSE and question.mentions and not foreign
        if writes and (not knowledge.serving or route.is_prepared()):
            return {}
        return {"setback": Setback("note.model_unsure")}

    def retrieve(self, state: State) -> State:
        question = state["question"]
        return self._queued(lambda: {"retrieved": self._knowledge.model_route.retrieve(question)})

    def generate(self, state: State) -> State:
        given = state["question"], state["retrieved"], state["attempts"], state["look_ups"]
        return self._queued(lambda: {"draft": self._knowledge.model_route.generate(*given)})

    def may_look_up(self, state: State) -> bool:
        return self._knowledge.model_route.may_look_up(state["draft"], state["look_ups"])

    def look_up(self, state: State) -> State:
        given = state["question"], state["draft"], state["attempts"], state["look_ups"]
        return {"look_ups": self._knowledge.model_route.look_up(*given)}

    def repair(self, state: State) -> State:
        route, reply = self._knowledge.model_route, state["draft"]
        draft = route.repair(state["question"], reply, state["attempts"])
        if draft.fault is None and draft.sparql:
            return {
                "plan": Plan("llm", draft.sparql, meaning=draft.meaning, language=draft.language)
            }
        update = self._try_again(
            state, draft.sparql or reply.text, str(draft.fault), final=draft.final
        )
        return update | {"setback": Setback("note.model_declined")} if draft.declined else update

    def execute(self, state: State) -> State:
        knowledge, plan = self._knowledge, state["plan"]
        assert plan is not None
        try:
            result = knowledge.graph.query(
                plan.sparql, trusted=bool(plan.reading), row_limit=knowledge.settings.row_limit
            )
        except QueryError as error:
            if isinstance(error, QuerySyntaxError):
                error = QuerySyntaxError(error.line - plan.added_lines, error.rest)
            if plan.is_models_own and not isinstance(error, EndpointError):
                return self._try_again(state, plan.sparql, str(error))
            key = "decline.refused" if isinstance(error, QueryRefusedError) else "error.query"
            attempts = _with_attempt(state, plan.sparql, str(error))
            return {"attempts": attempts, "setback": Setback(key, str(error))}
        if plan.is_models_own:
            review = knowledge.model_route.review
            if fault := review(state["question"], plan.sparql, result, state["attempts"]):
                return self._try_again(state, plan.sparql, fault)
        return {"result": result, "attempts": _with_attempt(state, plan.sparql, None)}

    def reply(self, state: State) -> State:
        turn = compose(self._knowledge, state)
        memory = remembered(self._knowledge.grammar, {**state, "turn": turn})
        raise_if_stopped()
        turn = replace(turn, details=replace(turn.details, memory=dict(memory)))
        return {"turn": turn, "memory": memory}

    def _try_again(self, state: State, sparql: str, cause: str, *, final: bool = False) -> State:
        update: State = {"plan": None, "attempts": _with_attempt(state, sparql, cause)}
        # As a last resort, a small model has one try: each takes a minute on a CPU, and few help.
        final = final or state.get("consults", False)
        if final or not self._knowledge.model_route.has_tries_left(update["attempts"]):
            update["setback"] = Setback("note.model_failed")
        return update

    def _queued(self, work: Callable[[], State]) -> State:
        """Work that needs a model, which may be busy or not to be had."""
        try:
            return self._model_queue.run(work)
        except Stopped:
            raise
        except QueueFullError:
            return {"setback": Setback("error.busy")}
        except LexygenError as error:
            return {"setback": Setback("error.model", str(error))}


def _with_attempt(state: State, sparql: str, error: str | None) -> list[Attempt]:
    return [*state["attempts"], {"sparql": sparql, "error": error}]
