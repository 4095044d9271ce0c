"""What shapes a graph: the keys of lexygen.toml, and the options that override them."""

import difflib
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)

from ...grammar.language.entry import Entry
from ...kg.errors import LexygenError
from ...kg.stores.graph import ROW_LIMIT
from ...kg.support.languages import LANGUAGES as LANGUAGES
from ...kg.support.resources import ROOT

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from ...exygen import Method

FILE_NAME = "lexygen.toml"
FORMAT_VERSION = 1
PRESETS = ROOT / "data"

if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _check_url(text: str) -> str:
    if not is_url(text) or not urlsplit(text).hostname:
        raise ValueError("give an http or https URL")
    return text


def check_llm(text: str) -> str:
    if text.lower() in ("none", "local"):
        return text.lower()
    if not is_url(text):
        raise ValueError("give none, local, or a base URL such as http://localhost:8001/v1")
    return _check_url(text)


def _check_database(text: str) -> str:
    if not text.startswith(("postgresql://", "postgres://")):
        raise ValueError("give a URL such as postgresql://user@host/lexygen")
    return text


Seconds = Annotated[float, Field(gt=0, le=86_400)]
Url = Annotated[str, AfterValidator(_check_url)]


@dataclass(frozen=True)
class Settings:
    """docs/configuration.md describes each key."""

    # An absolute path, or the URL of an endpoint.
    graph: str
    name: str | None = None
    title: str | None = None
    description: str | dict[Language, str] | None = None
    ontology: tuple[Path, ...] = ()
    lexicon: tuple[Path, ...] = ()
    examples: tuple[Path, ...] = ()
    void: Path | None = None
    prefixes: dict[str, str] = field(default_factory=dict)
    lang: Language | None = None

    llm: "str | BaseChatModel" = "local"
    model: str | None = None
    model_size: Literal["small", "large"] | None = None
    context_size: Annotated[int, Field(ge=1024)] | None = None
    embedder: str | None = None
    retrieval: dict[Literal["void", "shex", "triples", "pairs"], NonNegativeInt] = field(
        default_factory=dict
    )

    timeout: Seconds = 30.0
    row_limit: PositiveInt = ROW_LIMIT
    workers: PositiveInt = 4
    processes: PositiveInt | None = None
    service_hosts: tuple[str, ...] = ()
    default_graphs: tuple[str, ...] = ()
    profile_budget: Seconds = 120.0
    name_limit: PositiveInt = 200_000

    chroma: Url | None = None
    database: Annotated[str, AfterValidator(_check_database)] | None = field(
        default=None, repr=False
    )
    dataset: str | None = None
    record_failures: bool = True
    requests_per_minute: PositiveInt = 600

    # The switches of an evaluation, which no file can set.
    method: "Method | None" = None
    routes: frozenset[str] = frozenset({"grammar", "example", "llm"})
    entry_filter: Callable[[list[Entry]], list[Entry]] | None = None

    @property
    def key(self) -> str:
        """What chats and lessons are filed under. It outlives any change to the graph's content."""
        return self.name or without_credentials(self.graph)

    @property
    def display_title(self) -> str:
        place = urlsplit(self.graph).hostname if is_url(self.graph) else Path(self.graph).name
        return self.title or self.name or place or ""

    def described(self, language: str) -> str:
        if isinstance(self.description, dict):
            texts: dict[str, str] = {str(code): text for code, text in self.description.items()}
            return texts.get(language) or texts.get("en", "")
        return self.description or ""


_TYPES: dict[str, Any] = {
    each.name: each.type
    for each in fields(Settings)
    if each.name not in ("method", "routes", "entry_filter")
} | {"llm": Annotated[str, AfterValidator(check_llm)]}
_PATH_LISTS = ("ontology", "lexicon", "examples")
_LISTS = (*_PATH_LISTS, "service_hosts", "default_graphs")
_FROM_ENVIRONMENT = {"database": "LEXYGEN_DATABASE", "chroma": "LEXYGEN_CHROMA"}


def load_settings(graph: str | os.PathLike[str], **options: Any) -> Settings:
    """Options win over the environment, and that over the file. Lists are joined."""
    values = _named_by(os.fspath(graph))
    environment = {key: os.environ.get(name) or None for key, name in _FROM_ENVIRONMENT.items()}
    for source, given in (("The environment", environment), ("Options", options)):
        for key, value in _checked(given, Path(), source).items():
            values[key] = values.get(key, ()) + value if key in _LISTS else value
    return Settings(**values)


def without_credentials(url: str) -> str:
    """Neither user, password nor query string, any of which may be a secret."""
    if "://" not in url:
        return url
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _named_by(graph: str) -> dict[str, Any]:
    presets = sorted(file.parent.name for file in PRESETS.glob(f"*/{FILE_NAME}"))
    if graph in presets:
        return {"name": graph, **_read(PRESETS / graph / FILE_NAME)}
    if is_url(graph):
        return _checked({"graph": graph}, Path(), "GRAPH")
    path = Path(graph).expanduser()
    if not graph or not path.exists():
        if graph.endswith("?"):
            raise LexygenError(f'Name a graph before the question: lexygen ask demo "{graph}"')
        raise LexygenError(
            f"{graph or 'The graph'} does not exist. Give an RDF file, a folder of them, an "
            f"endpoint URL, a {FILE_NAME}, or a preset: {', '.join(presets)}."
        )
    if (path / FILE_NAME).is_file():
        return _read(path / FILE_NAME)
    return _read(path) if path.suffix.lower() == ".toml" else {"graph": str(_as_given(path))}


def _read(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise LexygenError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise LexygenError(f"Cannot read {file}: {error}") from error
    table = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if table.pop("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise LexygenError(f"{file} has a format that this Lexygen does not know. Upgrade Lexygen.")
    values = _checked(table, file.parent, str(file))
    if "graph" not in values:
        raise LexygenError(f'{file} names no graph. Add a line such as graph = "data.ttl".')
    return values


def _checked(given: Mapping[str, Any], folder: Path, source: str) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        if key not in _TYPES:
            near = difflib.get_close_matches(key, _TYPES, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The keys are {', '.join(_TYPES)}."
            raise LexygenError(f"{source}: {key} is not a setting. {hint}")
        if value is None or value == ():
            continue
        try:
            values[key] = _value(key, value, folder)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise LexygenError(f"{source}: {key} is not valid: {cause}.") from None
    return values


def _value(key: str, value: Any, folder: Path) -> Any:
    if key in _LISTS and isinstance(value, str | os.PathLike):
        value = [value]
    if key == "llm" and not isinstance(value, str) and _is_chat_model(value):
        return value
    if key in ("lang", "model_size") and isinstance(value, str):
        value = value.lower()
    value = TypeAdapter(_TYPES[key]).validate_python(value)
    if key in _PATH_LISTS:
        return tuple(_resolved(path, folder) for path in value)
    if key == "graph" and is_url(value):
        return TypeAdapter(Url).validate_python(value)
    if key == "graph":
        return str(_as_given(folder / Path(value).expanduser()))
    return _resolved(value, folder) if key == "void" else value


def _is_chat_model(value: object) -> bool:
    from langchain_core.language_models import BaseChatModel

    return isinstance(value, BaseChatModel)


def _resolved(path: Path, folder: Path) -> Path:
    return (folder / path.expanduser()).resolve()


def _as_given(path: Path) -> Path:
    """Absolute, with its links kept: one that is pointed at a new dump is still the same graph."""
    parts = path.absolute().parts
    # What ".." means depends on the links before it.
    climb = max((place + 1 for place, part in enumerate(parts) if part == ".."), default=0)
    return Path(*parts[:climb]).resolve().joinpath(*parts[climb:]) if climb else Path(*parts)
