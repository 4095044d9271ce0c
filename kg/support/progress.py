"""Progress bars, on standard error and only in a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def say(message: str) -> None:
    if sys.stderr.isatty():
        print(message, file=sys.stderr)


def progress(
    items: Iterable[_Item], task: str, unit: str, total: int | None = None
) -> Iterable[_Item]:
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[_Item] = tqdm(items, task, total, leave=False, unit=f" {unit}", delay=0.3)
    return bar
