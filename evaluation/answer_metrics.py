"""Comparing a turn's result with the gold answer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from ..kg.pairs.question_files import rows_of
from ..kg.pairs.question_record import Record, Rows

Turn = Mapping[str, Any]
Cells = tuple[str | None, ...]

CLAIMS = ("answered", "empty")
SPARE_COLUMNS = 2
RELAXED_SIMILARITY = 0.9


def is_correct(question: Record, turn: Turn) -> bool:
    """The gold rows, in some of the turn's columns, as values or as labels."""
    gold, status = question.answer, turn.get("status")
    if gold is None:
        return status in ("declined", "clarify")
    if gold == []:
        return status == "empty"
    given = _result(turn)
    if status != "answered" or isinstance(gold, bool) or isinstance(given, bool):
        return status == "answered" and given is gold
    if not given or len(given[0]) > len(gold[0]) + SPARE_COLUMNS:
        return False
    wanted = list(dict.fromkeys(tuple(map(_spelled, row)) for row in gold))
    selections = _selections(wanted, _views(given, turn.get("labels") or {}), ())
    if "ordered" in question.tags:
        return any(
            list(dict.fromkeys(zip(*columns, strict=True))) == wanted for columns in selections
        )
    return next(selections, None) is not None


def cell_sets(question: Record, turn: Turn) -> tuple[set[str], set[str]]:
    """The gold cells and the given ones. A yes or no is one cell."""
    given = _result(turn) if turn.get("status") == "answered" else []
    return _cells([] if question.answer is None else question.answer), _cells(given)


def cell_f1(question: Record, turn: Turn) -> float:
    if not isinstance(question.answer, list) or not question.answer:
        return float(is_correct(question, turn))
    gold, given = cell_sets(question, turn)
    if not gold:
        return float(turn.get("status") == "answered" and not given)
    return 2 * len(gold & given) / (len(gold) + len(given))


def nearly_same_answer(question: Record, turn: Turn) -> bool:
    """EM-RelEx: the two answers, as sorted text, are nine tenths alike."""
    if question.answer is None or turn.get("status") not in CLAIMS:
        return False
    return nearly_same(_as_text(question.answer), _as_text(_result(turn)))


def nearly_same(one: str, other: str) -> bool:
    # Rounding in the library's cut-off would lose a similarity of exactly 0.9.
    allowed = math.floor(round(max(len(one), len(other)) * (1 - RELAXED_SIMILARITY), 6))
    return Levenshtein.distance(one, other, score_cutoff=allowed) <= allowed


def _result(turn: Turn) -> bool | Rows:
    return rows_of(turn.get("results") or {})


def _cells(answer: bool | Rows) -> set[str]:
    if isinstance(answer, bool):
        return {f"\0{answer}"}
    return {text for row in answer for cell in row if (text := _spelled(cell)) is not None}


def _as_text(answer: bool | Rows) -> str:
    if isinstance(answer, bool):
        return str(answer)
    rows = {"\t".join(sorted(_spelled(cell) or "" for cell in row)) for row in answer}
    return "\n".join(sorted(rows))


def _views(rows: Rows, labels: Mapping[str, str]) -> list[Cells]:
    """Each column, and again by its labels where that makes a new one."""
    columns: list[Cells] = list(zip(*rows, strict=True))
    named = [tuple(cell and labels.get(cell, cell) for cell in column) for column in columns]
    columns += [column for column in named if column not in columns]
    return [tuple(map(_spelled, column)) for column in columns]


def _selections(
    wanted: Sequence[Cells], views: Sequence[Cells], chosen: tuple[int, ...]
) -> Iterator[list[Cells]]:
    """Extend the chosen columns one at a time, for as long as they give the gold rows so far."""
    columns = [views[at] for at in chosen]
    if chosen and set(zip(*columns, strict=True)) != {row[: len(chosen)] for row in wanted}:
        return
    if len(chosen) == len(wanted[0]):
        yield columns
        return
    # Equal columns are interchangeable, so trying one of them is enough.
    free = {view: at for at, view in enumerate(views) if at not in chosen}
    for at in free.values():
        yield from _selections(wanted, views, (*chosen, at))


def _spelled(cell: str | None) -> str | None:
    """One spelling for each number, with nine significant digits for a fraction."""
    try:
        number = float(cell or "")
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        return cell and cell.strip()
    rounded = number if number % 1 == 0 else float(format(number, ".9g"))
    return format(rounded + 0, ".0f") if rounded % 1 == 0 else str(rounded)
