"""A question set by its name: everyday-dev, contracts-train, mixed, musique-dev, postgres-dev and so on."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpora import WORK, unpack

from realm_cli.api import Realm
from realm_cli.config import locate_index
from realm_cli.evaluation.questions import Question, read_questions

MODEL = "smollm3-3b"


@dataclass(frozen=True)
class QuestionSet:
    name: str
    docs: Path
    index: Path
    questions: list[Question]
    rows: dict[Any, dict]  # the questions as the file gives them, by id

    @property
    def of_the_folder(self) -> list[Question]:
        """Those that name no file, which are all that a peer can be asked."""
        return [each for each in self.questions if not each.path]

    def realm(self, **settings: Any) -> Realm:
        """With the index brought up to date."""
        realm = Realm(self.index, **settings)
        realm.index(self.docs)
        return realm


def question_set(data: Path, name: str) -> QuestionSet:
    source, _, split = name.rpartition("-")
    # A folder that serves both splits is named for dev, and marks each question with its own.
    places = (Path(__file__).with_name(name), data / "real" / name, data / "real" / f"{source}-dev")
    folder = next(filter(Path.is_dir, places), None)
    if not folder:
        corpus = unpack(data, source, split)
        docs = corpus.index.with_name("docs")
        return QuestionSet(
            name, docs, corpus.index, read_questions(corpus.questions), _by_id(corpus.questions)
        )
    file = folder / "questions.jsonl"
    rows = _by_id(file)
    ids = {key for key, row in rows.items() if row.get("split", split) == split}
    questions = [question for question in read_questions(file) if question.id in ids]
    return QuestionSet(name, folder / "docs", locate_index(WORK / folder.name), questions, rows)


def read_rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def _by_id(file: Path) -> dict[Any, dict]:
    return {row["id"]: row for row in read_rows(file)}
