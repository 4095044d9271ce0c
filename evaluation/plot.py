"""The main figures of a run as a picture."""

from collections.abc import Mapping
from pathlib import Path

from .figures import Figures

_BARS = ("correct", "f1", "precision")
_CURVES = ("macro-P", "macro-R", "macro-F1")


def draw_plot(rows: Mapping[str, Figures], file: Path, *, curve: bool) -> None:
    from matplotlib.figure import Figure

    size = (8, 4.5) if curve else (8, 1.5 + 0.55 * len(rows))
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    for at, name in enumerate(_CURVES if curve else _BARS):
        values = [row[name] or 0 for row in rows.values()]
        if curve:
            axes.plot(places, values, marker="o", label=name)
        else:
            axes.barh([place + (at - 1) * 0.27 for place in places], values, 0.27, label=name)
    if curve:
        axes.set_xticks(places, list(rows), rotation=30, horizontalalignment="right")
        axes.set_ylim(0, 1.02)
    else:
        axes.set_yticks(places, list(rows))
        axes.set_xlim(0, 1)
        axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(file, dpi=110)
