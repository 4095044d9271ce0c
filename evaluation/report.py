"""The report of a run: tables, the missed questions and a plot."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .figures import Figures, Outcome, figures_by_group, precision_by_confidence
from .plot import draw_plot
from .runs import FORMAT_VERSION

# The figures of each variant, by group.
Summary = dict[str, dict[str, Figures]]

_TABLES = {
    "Answers": (
        *("n", "correct", "f1", "answered", "precision"),
        *("asked_back", "one_click", "p50_ms", "p95_ms"),
    ),
    "EXYGEN's metrics": (
        *("queries", "Executability", "EM-RelEx", "EM-RelQ"),
        *("F1", "F1-succ", "F1-fail", "PrefMis"),
    ),
    "QALD's metrics": ("micro-P", "micro-R", "micro-F1", "macro-P", "macro-R", "macro-F1"),
}
_SHOWN_ROWS = 5


def summarize(variants: Mapping[str, Sequence[Outcome]]) -> Summary:
    return {name: figures_by_group(outcomes) for name, outcomes in variants.items()}


def tables(summary: Summary) -> str:
    """Markdown that also reads well in a terminal. Several variants get one row each."""
    rows = _rows(summary)
    return "\n".join(f"## {title}\n\n{_table(rows, names)}" for title, names in _TABLES.items())


def coverage_table(outcomes: Sequence[Outcome]) -> str:
    """Empty if the grammar answered nothing."""
    rows = precision_by_confidence(outcomes)
    names = ("n", "coverage", "precision", "expected")
    return f"## Precision against coverage\n\n{_table(rows, names)}" if rows else ""


def write_report(
    folder: Path,
    title: str,
    variants: Mapping[str, Sequence[Outcome]],
    left_out: Mapping[str, str],
    *,
    curve: bool = False,
) -> Summary:
    """Write report.md, figures.json and plot.png. With `curve`, the variants are steps."""
    summary = summarize(variants)
    document = {
        "format": FORMAT_VERSION,
        "variants": summary,
        "coverage": {name: precision_by_confidence(found) for name, found in variants.items()},
        "left_out": left_out,
    }
    (folder / "figures.json").write_text(json.dumps(document, indent=2), encoding="utf-8")
    draw_plot(_rows(summary), folder / "plot.png", curve=curve)
    parts = [f"# {_inline(title)}\n", "![The main figures](plot.png)\n", tables(summary)]
    if left_out:
        causes = (f"- {_inline(name)}: {_inline(cause)}\n" for name, cause in left_out.items())
        parts.append("## Left out for want of a gold answer\n\n" + "".join(causes))
    for name, outcomes in variants.items():
        if len(variants) > 1:
            parts.append(f"## {_inline(name)}\n\n{_table(summary[name], _TABLES['Answers'])}")
        misses = [outcome for outcome in outcomes if not outcome.correct]
        parts += filter(None, [coverage_table(outcomes)])
        parts += [f"## Misses: {len(misses)} of {len(outcomes)}\n", *map(_miss, misses)]
    (folder / "report.md").write_text("\n".join(parts), encoding="utf-8")
    return summary


def _rows(summary: Summary) -> dict[str, Figures]:
    if len(summary) == 1:
        return next(iter(summary.values()))
    return {name: groups["all"] for name, groups in summary.items()}


def _table(rows: Mapping[str, Figures], names: Sequence[str]) -> str:
    cells = [["", *names]]
    cells += [[_inline(label), *(_number(row[n]) for n in names)] for label, row in rows.items()]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if value <= 1 and isinstance(value, float) else f"{value:.0f}"


def _miss(outcome: Outcome) -> str:
    question, turn = outcome.question, outcome.turn
    gold = question.answer[:_SHOWN_ROWS] if isinstance(question.answer, list) else question.answer
    lines = [f"status: {turn.get('status')}, route: {turn.get('route')}"]
    lines += [f"reply: {turn.get('text', '')}", f"gold: {json.dumps(gold, ensure_ascii=False)}"]
    for attempt in turn.get("attempts") or ():
        lines += ["", attempt["sparql"] or "", f"-> {attempt['error'] or 'ran'}"]
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"### {_inline(question.id)}: {_inline(question.question)}\n\n{fence}\n{text}\n{fence}\n"


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|]", r"\\\g<0>", " ".join(text.split()))
