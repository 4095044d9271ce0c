"""A card in the form in which Chainlit sends and resumes it: an empty message with one element.

The page builds a card from text nodes, so nothing in it is ever read as Markdown or HTML.
"""

from typing import Any

from chainlit.element import ElementDict
from chainlit.step import StepDict

from ..storage.database import now

Card = dict[str, Any]


def exchange(id: str, author: str, question: str) -> list[StepDict]:
    asked = StepDict(
        id=f"{id}-question", name=author, type="user_message", output=question, createdAt=now()
    )
    return [asked, card_message(id)]


def card_message(id: str) -> StepDict:
    return StepDict(id=id, name="Lexygen", type="assistant_message", output="", createdAt=now())


def card_element(id: str, card: Card) -> ElementDict:
    return ElementDict(
        id=f"{id}-card", forId=id, type="custom", name="Card", display="inline", props=card
    )
