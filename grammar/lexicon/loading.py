"""Finding lexicon files, and handing each to the reader of its format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from ...kg.errors import LexygenError
from ...kg.names.matches import Names
from ...kg.profile.partitions import Profile
from ...kg.support import spreadsheets
from ...kg.support.spreadsheets import SIZE_LIMIT, check_size, find_tables, read_bytes
from ..language.entry import Entry
from . import paper_sheets, sheet
from .graph_terms import GraphTerms
from .problems import Outcome, Problem, language_named

_RDF = (".ttl", ".nt", ".rdf", ".owl", ".jsonld")
_ARCHIVES = (".tar", ".tgz", ".zip")
_SUFFIXES = (*spreadsheets.SUFFIXES, *_RDF, *_ARCHIVES)
_OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
_SUPPORTED = f"Lexygen reads {', '.join(_SUFFIXES)}."


def load_lexica(
    paths: Iterable[Path], profile: Profile, names: Names | None = None
) -> tuple[list[Entry], list[Problem]]:
    """With `names`, a meaning may give an entity by its label.

    A file that cannot be read at all is an error if it was named, and a problem if it was found.
    """
    terms = GraphTerms(profile, names)
    entries: dict[Entry, Entry] = {}
    problems = []
    for path in map(Path, paths):
        for outcome in _read_path(path, terms):
            if isinstance(outcome, Problem):
                problems.append(outcome)
            else:
                entries.setdefault(replace(outcome, source=None), outcome)
    return list(entries.values()), list(dict.fromkeys(problems))


def _read_path(path: Path, terms: GraphTerms) -> Iterator[Outcome]:
    if not path.exists():
        raise LexygenError(f"The lexicon {path} does not exist. Check the path.")
    if not path.is_dir():
        yield from _read(str(path), _language(path.absolute()), read_bytes(path), terms)
        return
    files = [file for file in sorted(path.rglob("*")) if _is_lexicon(file.relative_to(path))]
    if not files:
        raise LexygenError(f"{path} holds no lexicon. {_SUPPORTED}")
    for file in filter(Path.is_file, files):
        language = _language(file.absolute(), depth=len(file.relative_to(path).parts))
        try:
            yield from _read(str(file), language, read_bytes(file), terms)
        except LexygenError as error:
            yield Problem("", str(error))


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _is_lexicon(path: PurePath) -> bool:
    # Editors, spreadsheet programs and archivers leave such files beside the real ones.
    is_hidden = any(re.match(r"\.[^.]|~\$|__MACOSX", part) for part in path.parts)
    return _suffix(path.name) in _SUFFIXES + _OTHER_SPREADSHEETS and not is_hidden


def _language(path: PurePath, depth: int = 1) -> str | None:
    """From a name such as de.csv or words.de.csv, or else from the nearest folders."""
    for name in (*path.name.split(".")[:-1], *reversed(path.parent.parts[-depth:])):
        if re.fullmatch(r"[^\W\d_]+([-_][A-Z]{2})?", name) and (code := language_named(name)):
            return code
    return None


def _read(name: str, language: str | None, content: bytes, terms: GraphTerms) -> list[Outcome]:
    suffix = _suffix(name)
    if suffix not in _SUFFIXES:
        advice = "Save it as .xlsx or .csv." if suffix in _OTHER_SPREADSHEETS else _SUPPORTED
        raise LexygenError(f"{name} is in no format of lexica. {advice}")
    if name.lower().endswith((".gz", ".tgz")):
        content = _unzipped(name, content)
    if suffix in _ARCHIVES:
        return list(_read_archive(name, language, content, terms))
    if suffix in _RDF:
        from .ontolex import read_ontolex

        return list(read_ontolex(name, content, language, terms))
    return list(_read_spreadsheet(name, language, content, terms))


def _read_spreadsheet(
    name: str, language: str | None, content: bytes, terms: GraphTerms
) -> Iterator[Outcome]:
    for is_header, read in (
        (sheet.is_header, sheet.read_sheet),
        (paper_sheets.is_header, paper_sheets.read_frames),
        (partial(paper_sheets.starts_class_nouns, name), paper_sheets.read_class_nouns),
    ):
        if tables := find_tables(name, content, is_header):
            return (outcome for table in tables for outcome in read(table, language, terms))
    raise LexygenError(f"{name} has no header row with the columns word, kind and meaning.")


def _unzipped(name: str, content: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(SIZE_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise LexygenError(f"{name} could not be unpacked: {error}") from error
    check_size(name, len(content))
    return content


def _read_archive(
    name: str, language: str | None, content: bytes, terms: GraphTerms
) -> Iterator[Outcome]:
    members = {
        member: data
        for member, data in _members(name, content).items()
        if _is_lexicon(PurePath(member)) and _suffix(member) not in _ARCHIVES
    }
    if not members:
        raise LexygenError(f"{name} holds no lexicon. {_SUPPORTED}")
    for member, data in sorted(members.items()):
        own = _language(PurePath(member), depth=len(member))
        try:
            yield from _read(f"{name}/{member}", own or language, data, terms)
        except LexygenError as error:
            yield Problem("", str(error))


def _members(name: str, content: bytes) -> dict[str, bytes]:
    """Read in memory, so that no name in an archive can reach the disk."""
    import tarfile
    import zipfile

    try:
        if _suffix(name) == ".zip":
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                check_size(name, sum(member.file_size for member in zipped.infolist()))
                return {member: zipped.read(member) for member in zipped.namelist()}
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            check_size(name, sum(member.size for member in tar))
            files = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
            return {member: file.read() for member, file in files if file}
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise LexygenError(f"{name} could not be unpacked: {error}") from error
