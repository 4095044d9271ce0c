"""The routes that answer a question."""

import json
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from ..chat import Chat
from ..config import limits
from ..config.settings import Language, Settings, is_url
from ..turn_record import Attempt, Route, Status
from ..users import User
from .callers import Callers
from .turns import Turns


class Asked(BaseModel):
    question: str = Field(description="A question, or SPARQL.", examples=["What can I ask?"])
    conversation: Annotated[str, Field(max_length=limits.CONVERSATION_NAME_LENGTH)] | int | None = (
        Field(
            None, description="Questions that share it are one chat, which only you can continue."
        )
    )
    id: str | int | None = Field(None, description="Returned as it is given.")


class Answer(BaseModel):
    id: str | int | None
    question: str
    language: Language
    status: Status
    route: Route | None
    text: str
    sparql: str | None
    results: dict[str, Any] | None = Field(description="SPARQL 1.1 JSON, up to the row limit.")
    labels: dict[str, str]
    attempts: list[Attempt]
    warnings: list[str]
    elapsed_ms: int
    choices: list[str] = Field(description="Send one as the next question to pick it.")
    confidence: float | None = Field(description="The probability that the grammar is right.")


class Translation(BaseModel):
    dataset: str
    question: str
    query: str = Field(description="Empty if the question was not answered.")


def question_routes(chat: Chat, callers: Callers) -> APIRouter:
    routes = APIRouter(tags=["Questions"])
    caller = Annotated[User, Depends(callers)]
    turns = Turns(chat)
    dataset_iri = _dataset_iri(chat.settings)

    @routes.post("/api/ask", response_model=Answer)
    async def ask(asked: Asked, user: caller, request: Request) -> Response:
        """One turn. A question that was declined, or that failed, is told by `status`."""
        conversation = None if asked.conversation in (None, "") else _named(asked.conversation)
        turn = await turns.take(request, user, asked.question, conversation, asked.id)
        return Response(json.dumps(dict(turn)), media_type="application/json")

    @routes.delete(
        "/api/conversations/{name:path}",
        status_code=204,
        responses={404: {"description": "You have no conversation of that name"}},
    )
    def delete_conversation(name: str, user: caller) -> None:
        """Delete one of your conversations, and what the steward's queue holds of it."""
        if not chat.forget(_named(name), user):
            raise HTTPException(404, "You have no conversation of that name.")

    @routes.get("/text2sparql", responses={404: {"description": "Another dataset"}})
    async def text2sparql(
        dataset: str, question: str, user: caller, request: Request
    ) -> Translation:
        """The route of the TEXT2SPARQL challenge."""
        if dataset != dataset_iri:
            raise HTTPException(
                404, f"This server's dataset is {dataset_iri}. Its option --dataset sets that."
            )
        turn = await turns.take(request, user, question)
        return Translation(dataset=dataset, question=question, query=turn.sparql or "")

    return routes


def _named(conversation: object) -> str:
    """Apart from the names of the web chat's conversations."""
    return f"api {conversation}"


def _dataset_iri(settings: Settings) -> str:
    if settings.dataset or is_url(settings.graph):
        return settings.dataset or settings.key
    return f"urn:lexygen:{settings.name or Path(settings.graph).name}"
