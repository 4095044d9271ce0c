"""The few calls in which a model writes a lexicon's rows, and mends those that fail the check."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...kg.errors import LexygenError
from ...kg.stores.fetching import batches, in_parallel
from ..generation.templates import as_data, render
from ..models.model import CutReplyError, LanguageModel, Message, ModelError
from .outline import Outline

Row = dict[str, str]
# What is wrong with a row, if anything.
Check = Callable[[Row], str | None]

# So many terms give a reply of about 6,000 tokens.
_TERMS_A_CALL = 60


@dataclass
class Drafted:
    rows: list[Row] = field(default_factory=list)
    # The rows that failed the check in the end, each with the cause.
    rejected: list[tuple[Row, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def draft_rows(model: LanguageModel, outline: Outline, check: Check) -> Drafted:
    """Words for the terms, some at a time, and in one more call words for paths and conditions."""
    outline = _fitted(model, outline)
    terms = [*outline.classes, *outline.properties]
    calls = -(-len(terms) // _TERMS_A_CALL)
    tasks = [
        render("lexicon-terms", terms=part) for part in batches(terms, -(-len(terms) // calls))
    ]
    tasks.append(render("lexicon-paths"))
    instructions = Message(role="system", content=_instructions(outline))

    def work(task: str) -> Drafted | ModelError:
        try:
            return _ask(model, [instructions, Message(role="user", content=task)], check)
        except ModelError as error:
            return error

    drafted = Drafted()
    for part in in_parallel(work, tasks):
        if isinstance(part, ModelError):
            raise part
        drafted.rows += part.rows
        drafted.rejected += part.rejected
        drafted.warnings += part.warnings
    if outline.left_out:
        drafted.warnings.append(f"The model did not see the {outline.left_out} least used terms.")
    return drafted


def _instructions(outline: Outline) -> str:
    return render(
        "lexicon-instructions",
        classes=outline.classes.values(),
        properties=outline.properties.values(),
    )


def _fitted(model: LanguageModel, outline: Outline) -> Outline:
    """Half the context is left for the replies."""
    if not outline.classes and not outline.properties:
        raise LexygenError("The graph has no classes or properties of its own to find words for.")
    while model.count_tokens(_instructions(outline)) > model.context_size / 2:
        outline = outline.shorter()
        if not outline.classes and not outline.properties:
            raise ModelError(
                f"A context of {model.context_size:,} tokens is too small to draft a lexicon."
            )
    return outline


def _ask(model: LanguageModel, messages: list[Message], check: Check) -> Drafted:
    drafted = Drafted()
    reply = _reply(model, messages, drafted)
    _sort(reply, check, drafted)
    if not drafted.rejected:
        return drafted
    faults = [
        (as_data(json.dumps(row, ensure_ascii=False)), as_data(why))
        for row, why in drafted.rejected
    ]
    retry = Message(role="user", content=render("lexicon-retry", faults=faults))
    try:
        again = _reply(model, [*messages, Message(role="assistant", content=reply), retry], drafted)
    except ModelError as error:
        drafted.warnings.append(f"The model could not be asked to mend its rows. {error}")
        return drafted
    failed, drafted.rejected = drafted.rejected, []
    _sort(again, check, drafted)
    retried = {row.get("en") for row in _rows(again)}
    drafted.rejected += [(row, cause) for row, cause in failed if row.get("en") not in retried]
    return drafted


def _reply(model: LanguageModel, messages: list[Message], drafted: Drafted) -> str:
    try:
        return model.complete(messages)
    except CutReplyError as error:
        drafted.warnings.append("A reply was cut off, so some terms have no words.")
        return error.reply


def _sort(reply: str, check: Check, drafted: Drafted) -> None:
    for row in _rows(reply):
        if cause := check(row):
            drafted.rejected.append((row, cause))
        else:
            drafted.rows.append(row)


def _rows(reply: str) -> Iterator[Row]:
    """Each JSON object, however the model lays them out, and whatever it says around them."""
    decoder, end = json.JSONDecoder(), 0
    for start in (found.start() for found in re.finditer(r'\{\s*"', reply)):
        try:
            row, after = decoder.raw_decode(reply, start) if start >= end else ({}, end)
        except (ValueError, RecursionError):
            continue
        if "meaning" in row:
            end = after
            yield {name: _cell(value) for name, value in row.items()}


def _cell(value: object) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value or "").strip()
