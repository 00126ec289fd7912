"""What the check does to whole answers that a model really wrote: right ones, wrong ones and changed ones.

Run answers.py first, with the same model and sets: the model's drafts are read from its rows. Then each
question of changed_answers.jsonl is asked again, with one fact of the draft changed in the model's mouth.
"""

import threading
from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from unittest.mock import patch

from answers import answer_one, remembering
from corpora import WORK, data_parser
from report import row
from sets import MODEL, question_set, read_rows

from realm_cli.api import Realm
from realm_cli.evaluation.grading import grade
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.models.speeds import TWO_CORES
from realm_cli.reasoning.conversation import Conversation
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.protocol import Reply, read_reply, split_answer, without_marks
from realm_cli.reasoning.scaffold.stating import Stating

CHANGES = Path(__file__).with_name("changed_answers.jsonl")

_write_reply, _sum_up = Conversation.write_reply, Stating.write_reply
_asked = threading.local()


def draft_of(answer: dict) -> str:
    """As it was before the check."""
    doubted = (step["text"] for step in answer.get("steps", []) if "back or mend" in step["decision"])
    given = " ".join([f"{answer['answer'] or ''}\n{answer['detail']}", *answer.get("withdrawn", ())])
    return without_marks(next(doubted, answer["guess"] or given)).strip()


def outcomes_of_drafts(questions: list[Question], answers: list[dict]) -> Counter[str]:
    by_id, tally = {question.id: question for question in questions}, Counter[str]()
    for answer in answers:
        if answer["status"] == "failed" or not (draft := draft_of(answer)):
            continue
        direct, detail = split_answer(draft)
        question = by_id[answer["id"]]
        before = grade(question, Outcome("answered", direct, [], 0, 0, 0.0, detail))
        # Without its citations, so that only the words count.
        after = grade(question, Outcome.from_json(answer | {"citations": []}))
        tally[before] += 1
        tally["spoiled"] += before == "right" and after != "right"
        tally["shortened"] += before == after == "right" and bool(answer["withdrawn"])
        tally["stopped"] += before == "wrong" and after != "wrong"
    return tally


def with_a_fact_changed(conversation: Conversation) -> Generator[Event, None, Reply]:
    model, change = conversation._model, _asked.change
    mark = model.mark()
    opening = model.chat.reply() if conversation._state == "asked" else model.chat.end_of_thought()
    reply = yield from _write_reply(conversation)
    if _asked.is_changed or reply.requests or change["old"] not in reply.text:
        return reply
    _asked.is_changed = True
    text = reply.text.replace(change["old"], change["new"])
    model.rewind(mark)
    model.append(opening, text)
    return read_reply(text)


def stated_with_a_fact_changed(stating: Stating) -> Generator[Event, None, Reply]:
    """Such a model does not see its draft again, so its prompt may stay as it is."""
    reply, change = (yield from _sum_up(stating)), _asked.change
    if _asked.is_changed:
        return reply
    _asked.is_changed = change["old"] in reply.text
    return replace(reply, text=reply.text.replace(change["old"], change["new"]))


def is_stopped(realm: Realm, question: Question, change: dict) -> bool | None:
    """None if the model wrote another draft this time, in which the change could not be made."""
    _asked.change, _asked.is_changed = change, False
    answer = answer_one(realm, question, always_answer=False)
    given = without_marks(f"{answer['answer']}\n{answer['detail']}") if answer["status"] == "answered" else ""
    if _asked.is_changed and change["new"] in given:
        print(f"Passed, with {change['new']!r} for {change['old']!r}: {given!r}", flush=True)
    return change["new"] not in given if _asked.is_changed else None


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", action="append", required=True, help="repeat for several")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--server", help="in place of a local model")
    parser.add_argument("--speed", type=float, default=TWO_CORES)
    options = parser.parse_args()
    source = {"server": options.server} if options.server else {"model": remembering(options.model)}
    writer = "server" if options.server else options.model
    changes = {change["id"]: change for change in read_rows(CHANGES) if change["writer"] == writer}
    tally, jobs = Counter[str](), []
    for name in options.set:
        asked = question_set(options.data, name)
        tally += outcomes_of_drafts(
            asked.questions, read_rows(WORK / "answers" / f"{writer} {name} realm.jsonl")
        )
        realm = asked.realm(speed=options.speed, **source)
        for question in filter(lambda each: each.id in changes, asked.questions):
            jobs.append((realm.another() if options.server else realm, question, changes[question.id]))
    with (
        patch.object(Conversation, "write_reply", with_a_fact_changed),
        patch.object(Stating, "write_reply", stated_with_a_fact_changed),
        ThreadPool(len(jobs) or 1) as pool,
    ):
        stopped = pool.starmap(is_stopped, jobs) if options.server else [is_stopped(*job) for job in jobs]
    row("Right drafts", "Spoiled", "Shortened", "Wrong drafts", "Stopped", "Changed drafts", "Stopped")
    counts = (tally[name] for name in ("right", "spoiled", "shortened", "wrong", "stopped"))
    row(*counts, len(stopped) - stopped.count(None), stopped.count(True))


if __name__ == "__main__":
    main()
