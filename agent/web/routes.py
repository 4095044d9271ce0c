"""What the cards fetch: more rows, downloads and other readings."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Annotated, Any, Literal

from chainlit.auth import get_token_from_cookies
from fastapi import APIRouter, Body, Depends, Header, HTTPException, Request, Response

from ...kg.support.folding import fold
from ..chat import Chat
from ..config.settings import Language
from ..reply.figures import with_figure
from ..turn_record import Turn
from ..users import User
from .cards import Cards
from .clicks import Clicks
from .completions import Completions
from .download import result_csv, result_xlsx
from .history import History, StoredTurn
from .sign_in import Visitors
from .table import Cell

_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def signed_in(visitors: Visitors) -> Callable[[Request], Awaitable[User]]:
    async def user(request: Request) -> User:
        if found := await visitors.holder(get_token_from_cookies(request.cookies)):
            return found
        raise HTTPException(401, "Sign in first.")

    return user


def attachment(content: bytes, name: str, media_type: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=disposition)


def completion_routes(chat: Chat, cards: Cards, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/chat", dependencies=[Depends(signed_in(visitors))])
    completions = Completions(chat, cards)

    # A POST, so that no proxy logs what people type.
    @routes.post("/completions")
    def complete(
        text: Annotated[str, Body()], language: Annotated[Language, Body()]
    ) -> list[dict[str, str | None]]:
        return completions.offer(text, language)

    return routes


def turn_routes(chat: Chat, history: History, cards: Cards, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/chat/turns/{id}")
    visitor = Depends(signed_in(visitors))

    def own(id: str, user: User = visitor) -> StoredTurn:
        if stored := history.turn(id, user.name):
            return stored
        raise HTTPException(404, "You have no such turn. Its chat may have been deleted.")

    owned = Depends(own)

    def own_turn(stored: StoredTurn = owned) -> Turn:
        return stored.turn

    asked = Depends(own_turn)

    @routes.get("/rows", response_model=None)
    def rows(turn: Turn = asked) -> list[list[Cell]]:
        table = cards.table(turn)
        return table.rows if table else []

    @routes.post("/dislike")
    def dislike(stored: StoredTurn = owned, user: User = visitor) -> None:
        chat.review.dislike(stored.turn, stored.thread, user)

    @routes.get("/readings")
    def other_readings(words: str = "", turn: Turn = asked, user: User = visitor) -> dict[str, Any]:
        offered = Clicks(chat, history).other_readings(turn, words, user.name)
        return {
            "readings": [reading.distinction for reading in offered.choices],
            "model": chat.knowledge.uses_model and turn.route != "llm",
        }

    @routes.get("/{format}")
    def download(
        format: Literal["csv", "xlsx"],
        turn: Turn = asked,
        accept_language: Annotated[str, Header()] = "",
    ) -> Response:
        result, labels = chat.whole_result(turn)
        table = (
            with_figure(result, turn.details.figure),
            cards.columns(turn, labels),
            cards.term_names(turn.language),
        )
        region = accept_language.partition(",")[0].partition(";")[0]
        content = result_csv(*table, region) if format == "csv" else result_xlsx(*table)
        words = fold(turn.details.understood or "").encode("ascii", "ignore").decode().split()
        name = "-".join(words)[:80] or "result"
        # A file that lacks rows says so in the one place that is not a cell.
        name += f"-first-{len(result.bindings)}-rows" if result.cut else ""
        return attachment(content, f"{name}.{format}", _MEDIA_TYPES[format])

    @routes.post("/pair")
    def propose_pair(
        question: Annotated[str, Body(embed=True)] = "", turn: Turn = asked, user: User = visitor
    ) -> dict[str, Any]:
        return asdict(chat.teaching.propose_pair(turn, user, question))

    return routes
