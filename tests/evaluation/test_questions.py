import json
from pathlib import Path

import pytest

from realm_cli.errors import RealmError
from realm_cli.evaluation.questions import Question, read_questions

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ordinary_variations_are_read(tmp_path, encoding):
    lines = [
        '{"id": 7, "question": "Who\u2028else?", "answers": "Zoë", "sources": "./a/b.md", "type": "bridge"}',
        "",
        json.dumps({"id": "b", "question": "When?", "answers": [1989], "sources": ["a\\b.md", "a/b.md"]}),
        '{"id": "c", "question": "Why?", "answers": []}',
        '{"question": "How?"}',
        '{"question": "Which?", "path": "a.md", "accept": [["x|y", 5], "z"]}',
    ]
    (tmp_path / "q.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    assert read_questions(tmp_path / "q.jsonl") == [
        Question(7, "Who\u2028else?", ("Zoë",), ("a/b.md",)),
        Question("b", "When?", ("1989",), ("a/b.md",)),
        Question("c", "Why?", ()),
        Question(5, "How?", None),
        Question(6, "Which?", path="a.md", accept=(("x|y", "5"), ("z",))),
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b'{"id": 2, "question": ', "not valid JSON"),
        (b'["Who?"]', "not a JSON object"),
        (b'{"id": 2, "question": " "}', '"question"'),
        (b'{"id": null, "question": "Who?"}', '"id"'),
        (b'{"id": 2, "question": "Who?", "answers": {"text": []}}', '"answers"'),
        (b'{"id": 2, "question": "Who?", "sources": [["a"]]}', '"sources"'),
        (b'{"id": 2, "question": "Who?", "path": ["a.md"]}', '"path"'),
        (b'{"id": 2, "question": "Who?", "accept": [[{"a": 1}]]}', '"accept"'),
        (b'{"id": "1", "question": "Who?"}', "on line 1 too"),
        (b'{"id": 2, "question": "Zo\xeb?"}', "UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, words):
    (tmp_path / "q.jsonl").write_bytes(b'{"id": 1, "question": "Who?"}\n\n' + line)
    with pytest.raises(RealmError, match=f"line 3: .*{words}"):
        read_questions(tmp_path / "q.jsonl")


def test_a_missing_or_empty_file(tmp_path):
    with pytest.raises(RealmError, match="no question file"):
        read_questions(tmp_path / "q.jsonl")
    (tmp_path / "q.jsonl").write_text("\n")
    with pytest.raises(RealmError, match="no questions"):
        read_questions(tmp_path / "q.jsonl")


def test_the_example_questions_name_files_of_the_sample_corpus():
    sources = [path for each in read_questions(ROOT / "examples/questions.jsonl") for path in each.sources]
    assert sources and all((ROOT / "sample_corpus" / path).is_file() for path in sources)
