from realm_cli.api import Realm
from tests.cli.site import QUESTION, realm


def test_a_conversation_carries_its_answers_and_outlives_bad_lines(scripted, monkeypatch):
    seen = []
    monkeypatch.setattr(Realm, "standalone", lambda _, typed, earlier: seen.append(list(earlier)) or QUESTION)
    lines = [
        "/trace",
        QUESTION,
        "",
        "/nope",
        "and now?",
        "/SOURCES",
        "/trace",
        "/new",
        QUESTION,
        "/quit",
        "unread",
    ]
    result = realm("chat", typed="\n".join(lines))
    assert result.exit_code == 0 and seen == [[], [(QUESTION, "4471")], []]
    assert result.stdout.count("Taken as: ") == 1 and "Evidence\n[1] docs/site.md" in result.stdout
    assert "Final read" in result.stdout
    assert "Nothing has been asked" in result.stderr and "no command /nope" in result.stderr


def test_a_refused_question_does_not_end_it(scripted):
    result = realm("chat", typed=f"{'x' * 3000}\n{QUESTION}\n")
    assert result.exit_code == 0 and "3,000 characters" in result.stderr and "\n4471\n" in result.stdout
