"""A message as sentences of tokens."""

import re
from dataclasses import dataclass

from ...kg.support.folding import fold

_TOKEN = re.compile(
    r"""[0-9]{4}-[0-9]{2}-[0-9]{2}
    | [0-9]{1,2}[./][0-9]{1,2}[./][0-9]{4}
    | (?:(?<![\w.])-)?[0-9]+(?:[.,][0-9]+)*k?(?![^\W_])
    | [^\W_](?:[^\W_]|[\u0300-\u036f])*
    | [<>]=? | != | [,:;&%=€$£]""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""(?<!\w)['"“„«‘‚](.{1,200}?)['"”“»’‘](?!\w)""")
# A full stop after an initial, a title or an ordinal number does not end the sentence.
_SENTENCE_END = re.compile(
    r"(?:[?!]|(?<=[^\W\d]{4})\.|(?<=\d{3})\.|(?<=[\s'\"])\.)\s+(?=[^\W\d]|[¿¡])"
)
SYMBOLS = {
    ",": ("comma", ""),
    ":": ("comma", ""),
    ";": ("comma", ""),
    "&": ("and", ""),
    **{sign: ("comparator", sign) for sign in ("<", "<=", ">", ">=", "=", "!=")},
}
_SIGNS = {"%": "percent", "€": "euro", "$": "usd", "£": "gbp"}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str
    start: int
    end: int

    @property
    def capitalised(self) -> bool:
        return self.text[0].isupper()


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    first: int
    last: int


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if fold(part)]


def tokenize(text: str) -> list[Token]:
    return [
        Token(found[0], _SIGNS.get(found[0]) or fold(found[0]), found.start(), found.end())
        for found in _TOKEN.finditer(text)
    ]


def quotations(text: str, tokens: list[Token]) -> list[Quotation]:
    found = []
    for quoted in _QUOTED.finditer(text):
        inside = [
            i for i, token in enumerate(tokens) if quoted.start() < token.start < quoted.end()
        ]
        if inside:
            found.append(Quotation(quoted[1], inside[0], inside[-1] + 1))
    return found
