"""What the cards fetch: more rows, downloads and lessons."""

import io
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Annotated, Any, Literal

from chainlit.auth import get_token_from_cookies
from fastapi import APIRouter, Body, Depends, Header, HTTPException, Request, Response

from ...kg.support.folding import fold
from ..chat import Chat
from ..config.limits import QUESTION_LENGTH
from ..config.settings import Language
from ..turn_record import Turn
from ..users import User
from .cards import Cards
from .download import result_csv, result_xlsx
from .history import History
from .sign_in import Visitors
from .table import Cell

_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _signed_in(visitors: Visitors) -> Callable[[Request], Awaitable[User]]:
    async def user(request: Request) -> User:
        if found := await visitors.holder(get_token_from_cookies(request.cookies)):
            return found
        raise HTTPException(401, "Sign in first.")

    return user


def _attachment(content: bytes, name: str, media_type: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=disposition)


def turn_routes(chat: Chat, history: History, cards: Cards, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/chat/turns/{id}")
    visitor = Depends(_signed_in(visitors))

    def own_turn(id: str, user: User = visitor) -> Turn:
        if turn := history.turn(id, user.name):
            return turn
        raise HTTPException(404, "You have no such turn. Its chat may have been deleted.")

    asked = Depends(own_turn)

    @routes.get("/rows", response_model=None)
    def rows(turn: Turn = asked) -> list[list[Cell]]:
        table = cards.table(turn)
        return table.rows if table else []

    @routes.get("/{format}")
    def download(
        format: Literal["csv", "xlsx"],
        turn: Turn = asked,
        accept_language: Annotated[str, Header()] = "",
    ) -> Response:
        result, labels = chat.whole_result(turn)
        table = result, cards.columns(turn, labels), cards.term_names(turn.language)
        region = accept_language.partition(",")[0].partition(";")[0]
        content = result_csv(*table, region) if format == "csv" else result_xlsx(*table)
        words = fold(turn.details.understood or "").encode("ascii", "ignore").decode().split()
        name = "-".join(words)[:80] or "result"
        # A file that lacks rows says so in the one place that is not a cell.
        name += f"-first-{len(result.bindings)}-rows" if result.cut else ""
        return _attachment(content, f"{name}.{format}", _MEDIA_TYPES[format])

    @routes.post("/pair")
    def propose_pair(
        question: Annotated[str, Body(embed=True)] = "", turn: Turn = asked, user: User = visitor
    ) -> dict[str, Any]:
        return asdict(chat.teaching.propose_pair(turn, user, question))

    return routes


def lesson_routes(chat: Chat, cards: Cards, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/chat")
    visitor = Depends(_signed_in(visitors))

    @routes.get("/lessons")
    def lessons(user: User = visitor) -> dict[str, Any]:
        listed = [
            asdict(lesson) | {"short": lesson.kind == "word" and cards.short(lesson.target)}
            for lesson in chat.teaching.lessons(user)
        ]
        return {
            "user": asdict(user),
            "local": visitors.are_local,
            "language": chat.settings.lang,
            "lessons": listed,
        }

    @routes.get("/terms")
    def terms(words: str, language: Language, user: User = visitor) -> list[dict[str, Any]]:
        found = chat.teaching.terms(words[:QUESTION_LENGTH], language)
        return [asdict(term) | {"short": cards.short(term.iri)} for term in found]

    @routes.post("/words")
    def propose_word(
        word: Annotated[str, Body()],
        language: Annotated[Language, Body()],
        iri: Annotated[str, Body()],
        user: User = visitor,
    ) -> dict[str, Any]:
        return asdict(chat.teaching.propose_word(word, language, iri, user))

    @routes.post("/lessons/{id}/approval")
    def approve(id: str, user: User = visitor) -> None:
        chat.teaching.approve(id, user)

    @routes.delete("/lessons/{id}")
    def remove(id: str, user: User = visitor) -> None:
        chat.teaching.remove(id, user)

    @routes.get("/export/{name}")
    def export(name: Literal["pairs.jsonl", "words.csv"], user: User = visitor) -> Response:
        stream = io.StringIO()
        if name == "pairs.jsonl":
            chat.teaching.export_pairs(stream)
            return _attachment(stream.getvalue().encode(), name, "application/jsonl")
        chat.teaching.export_words(stream)
        return _attachment(
            stream.getvalue().removeprefix("\ufeff").encode("utf-8-sig"), name, "text/csv"
        )

    return routes
