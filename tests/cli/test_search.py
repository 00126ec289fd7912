import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from realm_cli.cli.main import app


def search(index, *arguments):
    return CliRunner().invoke(app, ["search", *arguments, "--index", str(index)])


def test_json_keeps_the_contract(sample_index):
    results = json.loads(search(sample_index, "Tidemark warranty", "-k", "2", "--json").stdout)["results"]
    assert [set(result) for result in results] == [
        {"path", "line", "page", "locator", "date", "score", "text", "copies", "superseded_by"}
    ] * 2
    assert results[0]["path"].endswith("tidemark-datasheet.pdf") and results[0]["line"] is None
    assert "30 months" in results[0]["text"] and results[0]["score"] >= results[1]["score"]


def test_explain_shows_scores_and_the_route(sample_index):
    shown = search(sample_index, "where does the leader of project dipper work", "--explain").stdout
    assert "route: direct" in shown and "dipper.md → name Rafiq" in shown and "rerank" in shown


def test_nothing_found_exits_1(sample_index):
    result = search(sample_index, "warranty", "--type", "xlsx", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (1, {"results": []})


def test_every_phrase_of_the_ordinary_files_is_found_in_its_file(shared, tmp_path):
    folder, index = shared / "ordinary-files", tmp_path / ".realm"
    arguments = ["index", str(folder / "docs"), "--exclude", "*_scan.pdf", "--index", str(index)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    for entry in filter(lambda entry: entry["phrase"], manifest):
        results = json.loads(search(index, entry["phrase"], "-k", "2", "--json").stdout)["results"]
        assert str(folder / "docs" / entry["file"]) in [
            path for r in results for path in (r["path"], *r["copies"])
        ], entry["phrase"]


def test_literal_search_shows_lists_and_counts(sample_index):
    results = json.loads(search(sample_index, "tidemark", "--exact", "--json").stdout)["results"]
    files = json.loads(search(sample_index, "(?i)tidemar.", "--regex", "-c", "--json").stdout)["files"]
    assert len(results) > len(files) > 1 and Counter(r["path"] for r in results) == {
        f["path"]: f["count"] for f in files
    }
    assert len(search(sample_index, "tidemark", "--exact", "-l").stdout.splitlines()) == len(files)
    assert "tidemark-datasheet.pdf p." in search(sample_index, "30 months", "--exact").stdout
    assert search(sample_index, "walrus", "-l").exit_code == 1


@pytest.mark.parametrize(
    "arguments", [("--regex", "a(b"), ("a", "--since", "soon"), ("a", "--exact", "--regex")]
)
def test_bad_input_exits_2(sample_index, arguments):
    result = search(sample_index, *arguments, "--json")
    assert result.exit_code == 2 and arguments[-1] in json.loads(result.stdout)["error"]


@pytest.mark.parametrize(
    ("file", "question", "text"),
    [
        ("centre-manual.pdf", "What is on page 17?", "This part covers ladders"),
        ("workshop-diary.md", "What did I do on 7 April 2025?", "Sanded the cradle"),
    ],
)
def test_a_page_or_a_day_is_gone_to(shared, tmp_path, file, question, text):
    arguments = ["index", str(shared / "faults" / "files" / file), "--index", str(tmp_path)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert text in json.loads(search(tmp_path, question, "--json").stdout)["results"][0]["text"]
