"""`lexygen doctor`: each part is tried, and each fault comes with its fix."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...kg.errors import LexygenError
from ..config.home import cache_folder, kept_folder
from ..config.settings import Settings, without_credentials
from .options import with_graph_or_demo
from .plain import plain

if TYPE_CHECKING:
    from ..knowledge.parts import Knowledge

_LEAST_FREE_BYTES = 200_000_000


@click.command()
@with_graph_or_demo
def doctor(settings: Settings) -> None:
    """Check folders, database, graph and models; name each fix."""
    from ..knowledge.parts import Knowledge

    failed: list[str] = []
    with Knowledge(settings) as knowledge:
        for name, check in _checks(knowledge, failed):
            try:
                click.echo(plain(f"ok      {name}: {check()}"))
            except LexygenError as error:
                failed.append(name)
                click.echo(plain(f"FAILED  {name}: {error}"))
    if failed:
        raise SystemExit(1)


def _checks(knowledge: "Knowledge", failed: list[str]) -> Iterator[tuple[str, Callable[[], str]]]:
    settings = knowledge.settings
    yield "cache folder", lambda: _folder(cache_folder())
    yield "kept folder", lambda: _folder(kept_folder())
    yield "database", lambda: _database(settings)
    yield "graph", lambda: _graph(knowledge)
    if "graph" not in failed:
        yield "lexicon", lambda: _lexicon(knowledge)
        yield "examples", lambda: f"{len(knowledge.pairs):,} pairs"
    yield "embedder", lambda: _embedder(knowledge.embedder.name)
    yield "model", lambda: _model(settings)
    if chroma := settings.chroma:
        yield "vectors", lambda: _chroma(chroma)


def _folder(folder: Path) -> str:
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"probe")
    except OSError as error:
        raise LexygenError(
            f"Cannot write to {folder}: {error.strerror}. Mend that, or set LEXYGEN_HOME."
        ) from error
    free = shutil.disk_usage(folder).free
    if free < _LEAST_FREE_BYTES:
        raise LexygenError(f"{folder} has {free // 10**6} MB free. Make room, or set LEXYGEN_HOME.")
    return f"{folder}, {free / 10**9:,.1f} GB free"


def _database(settings: Settings) -> str:
    from ..access.accounts import Accounts
    from ..storage.database import Storage

    with Storage(settings.database) as storage:
        return f"{storage.place}, {len(Accounts(storage).users())} accounts"


def _graph(knowledge: "Knowledge") -> str:
    # An endpoint's profile may come from the cache, while the endpoint is down.
    if not knowledge.graph.query("ASK { ?s ?p ?o }", trusted=True).boolean:
        raise LexygenError("It holds no triples. Check the file, or the setting default_graphs.")
    profile, place = knowledge.profile, without_credentials(knowledge.settings.graph)
    sampled = ", in a sample" if profile.sampled else ""
    return f"{place}, {profile.triples:,} triples and {len(profile.classes):,} classes{sampled}"


def _lexicon(knowledge: "Knowledge") -> str:
    if problems := knowledge.problems:
        raise LexygenError(
            f"{problems[0]} `lexygen lexicon check` lists all {len(problems)} problems."
        )
    return f"{len(knowledge.entries):,} written entries"


def _embedder(name: str) -> str:
    """Without loading it, which takes long."""
    import huggingface_hub as hub

    if Path(name).is_dir():
        return f"{name}, a folder"
    repository = name if "/" in name else f"sentence-transformers/{name}"
    try:
        if isinstance(hub.try_to_load_from_cache(repository, "config.json"), str):
            return f"{name}, downloaded"
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, "config.json"))
    except Exception as error:  # the hub's client has no common root for its errors
        cause = str(error).partition("\n")[0]
        raise LexygenError(
            f"{name} cannot be downloaded: {cause} Check the setting embedder and the connection "
            "to Hugging Face, or give a folder."
        ) from error
    return f"{name}, to be downloaded at first need"


def _model(settings: Settings) -> str:
    from ..knowledge.parts import model_of

    return "none" if settings.llm == "none" else model_of(settings).check()


def _chroma(url: str) -> str:
    import httpx

    place = without_credentials(url)
    try:
        httpx.get(f"{url.rstrip('/')}/api/v2/heartbeat", timeout=10).raise_for_status()
    except httpx.HTTPError as error:
        raise LexygenError(
            f"No Chroma server answers at {place}. Start it, or correct the setting chroma."
        ) from error
    return place
