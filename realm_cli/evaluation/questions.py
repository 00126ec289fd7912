"""Reading a question file: one `{id, question, answers?, sources?, path?, accept?}` a line."""

import codecs
import json
import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from realm_cli.errors import RealmError

_FORMAT_HINT = 'Write one object a line, as in {"id": "q1", "question": "Who?", "answers": ["Ada"]}.'


@dataclass(frozen=True)
class Question:
    id: str | int | float
    text: str
    answers: tuple[str, ...] | None = None  # empty: unanswerable; None: not scored
    sources: tuple[str, ...] = ()  # the supporting files, as paths within the indexed folder
    path: str | None = None  # it is asked of this file or folder alone
    accept: tuple[tuple[str, ...], ...] | None = None  # each acceptable answer, as the points that it holds


def read_questions(file: Path) -> list[Question]:
    questions, first_lines = [], dict[str, int]()
    # Not splitlines(): JSON may hold U+2028 and the like unescaped.
    for number, line in enumerate(_read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            question = _parse(json.loads(line), number)
        except json.JSONDecodeError as error:
            fault = f"not valid JSON at column {error.colno}"
            raise RealmError(f"{file}, line {number}: {fault}.", _FORMAT_HINT) from error
        except ValueError as fault:
            raise RealmError(f"{file}, line {number}: {fault}.", _FORMAT_HINT) from fault
        if (first := first_lines.setdefault(str(question.id), number)) != number:
            raise RealmError(
                f"{file}, line {number}: the id {question.id!r} is on line {first} too.",
                "Give each question its own id.",
            )
        questions.append(question)
    if not questions:
        raise RealmError(f"{file} holds no questions.", _FORMAT_HINT)
    return questions


def _read_text(file: Path) -> str:
    try:
        content = file.read_bytes()
    except (FileNotFoundError, IsADirectoryError) as error:
        raise RealmError(f"There is no question file {file}.", "Give the path of a .jsonl file.") from error
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell's > writes
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        number = content.count(b"\n", 0, error.start) + 1
        raise RealmError(f"{file}, line {number}: not UTF-8 text.", "Save it as UTF-8, unpacked.") from error


def _parse(record: Any, line_number: int) -> Question:
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    text, identifier = record.get("question"), record.get("id", line_number)
    if not isinstance(text, str) or not text.strip():
        raise ValueError('"question" is missing, empty or not text')
    if not _is_scalar(identifier):
        raise ValueError('"id" is neither text nor a number')
    paths = (posixpath.normpath(source.replace("\\", "/")) for source in _texts(record, "sources") or ())
    if not isinstance(path := record.get("path"), str | None):
        raise ValueError('"path" is not text')
    return Question(
        identifier, text, _texts(record, "answers"), tuple(dict.fromkeys(paths)), path, _accept(record)
    )


def _accept(record: dict[str, Any]) -> tuple[tuple[str, ...], ...] | None:
    if (answers := record.get("accept")) is None:
        return None
    points = (
        _texts({"accept": answer}, "accept")
        for answer in (answers if isinstance(answers, list) else [answers])
    )
    return tuple(filter(None, points))


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...] | None:
    if (value := record.get(key)) is None:
        return None
    items = value if isinstance(value, list) else [value]
    if not all(map(_is_scalar, items)):
        raise ValueError(f'"{key}" is not a list of texts')
    return tuple(text for item in items if (text := str(item).strip()))


def _is_scalar(value: Any) -> bool:
    return type(value) in (str, int, float)
