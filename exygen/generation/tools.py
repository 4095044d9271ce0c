"""The look-ups as tools that a model calls, natively or in the text of its reply."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from ...kg.errors import LexygenError
from ...kg.support.resources import ROOT
from ...kg.support.stopping import Stopped
from ..models.model import Call, Tool
from ..retrieval.lookups import LookUps

MAX_LOOK_UPS = 10
MAX_ROUNDS = 5
MAX_SECONDS = 60.0
RESULT_CHARACTERS = 6000

_WRITTEN = re.compile(r"^[ \t`]*CALL (\w+)\s*(?=\{)|<tool_call>\s*(?=\{)", re.MULTILINE)


@dataclass(frozen=True)
class LookUp:
    call: Call
    result: str
    seconds: float
    # Which reply of the model asked for it, and how many of its queries had failed by then.
    round: int
    after_failures: int


@cache
def tools() -> list[Tool]:
    described = tomllib.loads((ROOT / "prompts" / "tools.toml").read_text(encoding="utf-8"))
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                "description": tool["description"],
                "parameters": {
                    "type": "object",
                    "properties": {key: {"type": "string"} for key in tool["arguments"]},
                    "required": tool["arguments"][:1],
                },
            },
        }
        for name, tool in described.items()
    ]


def are_used_up(look_ups: list[LookUp]) -> bool:
    return (
        len(look_ups) >= MAX_LOOK_UPS
        or len({it.round for it in look_ups}) >= MAX_ROUNDS
        or sum(it.seconds for it in look_ups) >= MAX_SECONDS
    )


def run(call: Call, look_ups: LookUps) -> str:
    """A call that fails gives the model its cause."""
    known = {it["function"]["name"]: it["function"]["parameters"] for it in tools()}
    if call.name not in known:
        return f"There is no such tool. The tools are {', '.join(known)}."
    names = list(known[call.name]["properties"])
    arguments = {key: str(call.arguments[key]) for key in names if call.arguments.get(key)}
    if names[0] not in arguments:
        return f'Give the argument "{names[0]}", in valid JSON.'
    try:
        result: str = getattr(look_ups, call.name)(**arguments)
    except Stopped:
        raise
    except LexygenError as error:
        result = str(error)
    return result if len(result) <= RESULT_CHARACTERS else result[:RESULT_CHARACTERS] + "… (cut)"


def written_calls(text: str) -> Iterator[Call]:
    """`CALL name {...}` as the prompt asks, or a native call that the server did not pick out."""
    for match in _WRITTEN.finditer(text):
        try:
            given = json.JSONDecoder(strict=False).raw_decode(text, match.end())[0]
        except (ValueError, RecursionError):
            given = {}
        arguments = given if match[1] else given.get("arguments")
        yield Call(
            match[1] or str(given.get("name")), arguments if isinstance(arguments, dict) else {}
        )
