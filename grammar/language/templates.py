"""Sentence templates, as language packs write them.

A template is a row of symbols: `head:N be? prep|with object:N ~0.3`. A lower-case symbol is a
class of words, a capitalised one a phrase. `name:` hands the part to the action under that name,
`?` makes it optional, `name=text` is a fixed argument, `~` a cost, and a leading `^` ties the
template to the start of the sentence.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from ...kg.support.lazy import lazy


@dataclass(frozen=True)
class Template:
    category: str
    action: str
    symbols: tuple[str, ...]
    # For each symbol, the action's argument that takes it, or "".
    names: tuple[str, ...]
    constants: tuple[tuple[str, str], ...]
    cost: float
    initial: bool
    text: str

    @lazy
    def arguments(self) -> tuple[int, ...]:
        """The places of the symbols that the action takes."""
        return tuple(at for at, name in enumerate(self.names) if name)

    @lazy
    def call(self) -> str:
        """The same for templates that call one action with the same arguments."""
        return repr((self.action, self.constants, tuple(filter(None, self.names))))

    @lazy
    def pattern(self) -> str:
        """The text without its cost. It names the template among the ranker's features."""
        return " ".join(part for part in self.text.split() if not part.startswith("~"))


@dataclass(slots=True, eq=False)
class Node:
    """A trie of templates, so that the parser only meets those whose first parts it has found."""

    onward: dict[str, "Node"] = field(default_factory=dict)
    complete: list[Template] = field(default_factory=list)


def read_templates(table: Mapping[str, Mapping[str, list[str]]]) -> Iterator[Template]:
    for category, actions in table.items():
        for action, texts in actions.items():
            for text in texts:
                yield from _expand(category, action, text)


def _expand(category: str, action: str, text: str) -> Iterator[Template]:
    cost = 0.0
    constants = []
    slots: list[list[tuple[str, str] | None]] = []
    for part in text.removeprefix("^").split():
        if part.startswith("~"):
            cost = float(part[1:])
        elif "=" in part:
            name, _, value = part.partition("=")
            constants.append((name, value))
        else:
            name, _, symbols = part.removesuffix("?").rpartition(":")
            slots.append([(name, symbol) for symbol in symbols.split("|")])
            slots[-1] += [None] * part.endswith("?")
    for choice in product(*slots):
        if chosen := [slot for slot in choice if slot]:
            names, row = zip(*chosen, strict=True)
            yield Template(
                category, action, row, names, tuple(constants), cost, text[0] == "^", text
            )


def build_trie(templates: list[Template]) -> Node:
    root = Node()
    for template in templates:
        node = root
        for symbol in template.symbols:
            node = node.onward.setdefault(symbol, Node())
        node.complete.append(template)
    return root
