"""Reading questions: JSON Lines, QALD, SciQA, TEXT2SPARQL, sparql-examples and spreadsheets."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import LexygenError
from .question_record import Record, Rows, language_code
from .sparql_examples import records_in_turtle

FORMAT_VERSION = 1
_ALIASES = {"query": "sparql", "sparql query": "sparql", "language": "lang"}


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_records(path: Path) -> list[Record]:
    """One record for each question in each language."""
    reader = _READERS.get(format_of(path))
    if not path.exists():
        raise LexygenError(f"{path} does not exist. Check the path.")
    if reader is None:
        raise LexygenError(f"{path} is not a file of questions. Use {', '.join(SUFFIXES)}.")
    return list(reader(path))


def rows_of(results: Mapping[str, Any]) -> bool | Rows:
    """SPARQL JSON as a yes or no, or as rows of plain cells."""
    if results.get("boolean") is not None:
        return bool(results["boolean"])
    names = results.get("head", {}).get("vars", [])
    bindings = results.get("results", {}).get("bindings", [])
    return [[row.get(name, {}).get("value") for name in names] for row in bindings]


def _text(path: Path) -> str:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            return str(file.read())
    except UnicodeDecodeError as error:
        raise LexygenError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise LexygenError(f"Cannot read {path}: {error}") from error


def _json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise LexygenError(f"{path}, line {line}: not valid JSON ({error.msg}).") from error


def _json_lines(path: Path) -> Iterator[Record]:
    for number, line in enumerate(_text(path).split("\n"), 1):
        if line.strip():
            yield from _records(_json(line, path, number), number, f"{path}, line {number}")


def _json_document(path: Path) -> Iterator[Record]:
    document = _json(_text(path), path)
    # SciQA keeps its answers in a file of their own, which holds no question.
    if isinstance(document, dict) and set(document) == {"answers"}:
        return
    answers = _answers_beside(path)
    for record in _listed(document, path):
        known = record.id in answers and not record.has_answer
        yield replace(record, has_answer=True, answer=answers[record.id]) if known else record


def _answers_beside(path: Path) -> dict[str, bool | Rows]:
    file = path.with_name("answers.json")
    if path.name != "questions.json" or not file.is_file():
        return {}
    try:
        listed = _json(_text(file), file)["answers"]
        return {str(item["id"]): rows_of(item["answer"]) for item in listed if item.get("answer")}
    except (KeyError, TypeError, AttributeError) as error:
        raise LexygenError(f"{file} does not list answers as SciQA does.") from error


def _yaml_document(path: Path) -> Iterator[Record]:
    import yaml

    try:
        return _listed(yaml.safe_load(_text(path)), path)
    except yaml.YAMLError as error:
        raise LexygenError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def _turtle(path: Path) -> Iterator[Record]:
    try:
        return records_in_turtle(_text(path))
    except SyntaxError as error:
        raise LexygenError(f"{path} is not valid Turtle: {error.msg}") from error


def _spreadsheet(path: Path) -> Iterator[Record]:
    from ..support.spreadsheets import read_table

    rows = read_table(path, [{"question"}, {"sparql", "query", "sparql query"}])
    for number, row in enumerate(rows, 1):
        # A cell cannot tell an empty answer from one that was not filled in.
        cells = {name: text for name, text in row.cells.items() if text and "answer" not in name}
        yield from _records(cells, number, row.place)


def _listed(document: Any, path: Path) -> Iterator[Record]:
    items = document.get("questions") if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise LexygenError(f'{path} has no list of "questions".')
    for number, item in enumerate(items, 1):
        yield from _records(item, number, f"{path}, question {number}")


def _records(item: Any, number: int, place: str) -> list[Record]:
    if not isinstance(item, dict):
        raise LexygenError(f'{place}: expected an object with a "question".')
    fields = {_field_name(str(key)): value for key, value in item.items()}
    if fields.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise LexygenError(f"{place} has format {fields['format']}. Upgrade Lexygen to read it.")
    try:
        wordings, shared = _wordings(fields), _shared(fields, number)
        languages = {tag: language_code(tag) for tag in wordings}
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise LexygenError(f"{place} is not laid out as a question: {error}") from error
    if not wordings:
        raise LexygenError(f'{place} has no "question".')
    several = len(wordings) > 1
    return [
        replace(
            shared,
            id=f"{shared.id}-{tag}" if several else shared.id,
            question=text,
            language=languages[tag],
        )
        for tag, text in wordings.items()
    ]


def _field_name(key: str) -> str:
    name = " ".join(key.lower().replace("_", " ").split())
    return _ALIASES.get(name, name)


def _wordings(fields: Mapping[str, Any]) -> dict[str | None, str]:
    """The question by language tag."""
    question = fields.get("question")
    if isinstance(question, list):  # QALD
        wordings = {wording["language"]: wording.get("string") for wording in question}
    elif isinstance(question, dict):  # SciQA, or else TEXT2SPARQL
        wordings = {"en": question["string"]} if "string" in question else question
    else:
        wordings = {fields.get("lang"): question}
    return {
        tag and str(tag): " ".join(text.split())
        for tag, text in wordings.items()
        if text and text.strip()
    }


def _shared(fields: Mapping[str, Any], number: int) -> Record:
    """All that the translations of a question have in common."""
    query = fields.get("sparql")
    if isinstance(query, dict):
        query = query.get("sparql")
    tags = fields.get("tags") or fields.get("features") or ()
    conversation = fields.get("conversation")
    record = Record(
        id=str(number if fields.get("id") in (None, "") else fields["id"]),
        question="",
        sparql=(query or "").strip() or None,
        tags=(tags,) if isinstance(tags, str) else tuple(map(str, tags)),
        conversation=None if conversation in (None, "") else str(conversation),
        synthetic=str(fields.get("synthetic")).lower() == "true",
    )
    if fields.get("answers"):
        return replace(record, has_answer=True, answer=rows_of(fields["answers"][0]))
    if "answer" in fields:
        return replace(record, has_answer=True, answer=_gold(fields["answer"]))
    return record


def _gold(answer: Any) -> bool | Rows | None:
    if answer is None or isinstance(answer, bool):
        return answer
    rows = answer if isinstance(answer, list) else [answer]
    cells = [row if isinstance(row, list) else [row] for row in rows]
    if len({len(row) for row in cells}) > 1:
        raise ValueError("the rows of its answer differ in length")
    return [[None if cell is None else str(cell) for cell in row] for row in cells]


_READERS: dict[str, Callable[[Path], Iterator[Record]]] = {
    ".jsonl": _json_lines,
    ".json": _json_document,
    ".yml": _yaml_document,
    ".yaml": _yaml_document,
    ".ttl": _turtle,
    ".csv": _spreadsheet,
    ".tsv": _spreadsheet,
    ".xlsx": _spreadsheet,
}
SUFFIXES = tuple(_READERS)
