import re
from email.message import EmailMessage

import pytest

from realm_cli.documents import limits
from realm_cli.documents.formats import pdf as pdf_reader
from realm_cli.documents.formats.pdf_page import read_page
from tests.documents.printed import pdf


def mail(subject, body, **attachments):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body)
    for name, content in attachments.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def test_an_attachment_is_cited_as_the_mail_and_its_name(read):
    files = {"../quote.pdf": pdf(["Cover."], ["It costs 870."]).encode(), "notes.txt": b"One.\n\nTwo.\n"}
    places = {p.text: p.place_at() for p in read("a.eml", mail("Bell", "See.", **files).as_bytes())}
    assert (places["It costs 870."].page, places["It costs 870."].locator) == (
        2,
        "Bell, attachment ../quote.pdf",
    )
    assert (places["One.\n\nTwo."].line, places["One.\n\nTwo."].locator) == (
        None,
        "Bell, attachment notes.txt",
    )


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", b"cut short", "damaged"),
        ("a.log", b"word " * 500, "too large"),
        ("prod.env", b"KEY=1", "it looks like a secret"),
    ],
    ids=["damaged", "large", "secret"],
)
def test_an_attachment_that_cannot_be_read_is_named_and_costs_nothing_else(
    read, monkeypatch, name, content, reason
):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    unread = []
    (passage,) = read("a.eml", mail("Hi", "See.", **{name: content}).as_bytes(), on_unread=unread.append)
    assert passage.text.endswith("See.")
    assert len(unread) == 1 and unread[0].startswith(f"attachment {name}: {reason}")


@pytest.mark.parametrize("as_file", [False, True])
def test_mail_within_mail_is_read_down_to_the_limit(read, monkeypatch, as_file):
    monkeypatch.setattr(limits, "MAX_NESTING", 2)
    message = mail("S", "Level 4")
    for level in (3, 2, 1, 0):
        inner, message = (
            message,
            mail("S", f"Level {level}", **({"a.eml": message.as_bytes()} if as_file else {})),
        )
        if not as_file:
            message.add_attachment(inner)
    unread = []
    passages = read("a.eml", message.as_bytes(), on_unread=unread.append)
    assert [passage.text[-7:] for passage in passages] == ["Level 0", "Level 1", "Level 2"]
    assert len(unread) == 1 and unread[0].endswith("nested more than 2 attachments deep")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_numbers_its_messages(read, line_end):
    messages = (mail("Fee", "It is 40.\n>From May on."), mail("Gate", "From here, go left."))
    content = b"".join(
        b"From - Fri Mar  1 10:00:00 2024\n" + message.as_bytes() + b"\n" for message in messages
    )
    assert [(p.place_at().locator, p.text) for p in read("a.mbox", content.replace(b"\n", line_end))] == [
        ("message 1, Fee", "It is 40.\nFrom May on."),
        ("message 2, Gate", "From here, go left."),
    ]


def test_spaces_at_the_ends_of_lines_do_not_stop_the_decoding(read):
    message = mail("Hi", f"{'The café is open. ' * 9}\n", **{"a.txt": b"It costs 870."})
    content = message.as_bytes(policy=message.policy.clone(cte_type="7bit"))
    body, attached = read("a.eml", re.sub(rb"(?<=\S)\n", b"  \n", content))
    assert (body.text.count("The café is open."), attached.text) == (9, "It costs 870.")


def test_a_long_attachment_shows_progress_page_by_page(read, monkeypatch):
    events = []
    monkeypatch.setattr(pdf_reader, "read_page", lambda page: events.append("page") or read_page(page))
    message = mail("Hi", "See.", **{"a.pdf": pdf(["One."], ["Two."]).encode()})
    read("a.eml", message.as_bytes(), on_progress=lambda: events.append("progress"))
    assert "page progress page" in " ".join(events)
