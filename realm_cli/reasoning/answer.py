"""The model writes its answer: sentences for an open question, and else a reason and the direct answer."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from realm_cli.errors import RealmError
from realm_cli.models.language import LanguageModel
from realm_cli.models.profile import GREEDY
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Computation, Event, Wrote
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.writing import Written, write
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import may_be_english, without_asides

_REASON_TOKENS = 128
_REASON_SENTENCES = 2
_DIRECT_TOKENS = 48
_WORDING = 128  # tokens, at most, of what realm itself adds to a prompt after the evidence
_STOPS = ("Question:", prompts.MORE_EVIDENCE, "Short answer", "<think>", "</think>")
# As in "A**, **B** and **C**": the lead has opened the first.
_IN_BOLD = re.compile(r"[\s*]*[^\s*][^*]*\*\*(?:(?:,|,? \w{1,3}) \*\*[^*]+\*\*)*")
_LOOP = re.compile(r"(?=\W*[^\W\d]{3})(?:(.{4,80}?)\1{3}|(.{60,400}?)\2)$", re.DOTALL)


@dataclass(frozen=True)
class Reply:
    """An answer as it was written, before the check."""

    answer: str
    detail: str = ""
    is_open: bool = False  # the answer is sentences or a list, and has no detail
    is_cut_short: bool = False
    confidence: float | None = None  # the model's last word on whether the evidence answers the question
    sources: Sequence[Excerpt] | None = None  # given only if realm worked the answer out itself
    computation: Computation | None = None
    caveats: Sequence[str] = ()

    @property
    def text(self) -> str:
        return f"{self.answer}. {self.detail}" if self.answer and self.detail else self.answer or self.detail


def pose(model: LanguageModel, question: str, excerpts: Sequence[Excerpt], instructions: str = "") -> None:
    """Start a prompt with the evidence and the question. The request stays open, so a probe can follow."""
    request = prompts.request(excerpts, question)
    model.start(model.chat.request(instructions or prompts.INSTRUCTIONS, (), request, may_think=True))


def room_before_answer(model: LanguageModel, question: str, answer_tokens: int) -> int:
    """Tokens that may be spent and still leave enough to restate the question and answer it."""
    return (
        model.room()
        - 2 * model.count(question)
        - max(answer_tokens, _REASON_TOKENS + _DIRECT_TOKENS)
        - _WORDING
    )


def require_room(room: int, model: LanguageModel) -> int:
    if room < 0:
        raise RealmError(
            f"The question does not fit a context of {model.context_size} tokens.",
            "Shorten it, or raise `context` in realm.toml.",
        )
    return room


def begin_reply(model: LanguageModel, question: Question, *, think: bool = False) -> None:
    model.append(f"\n\n{prompts.HOW_TO_ANSWER[question.form]}", model.chat.reply(think=think))


def write_answer(model: LanguageModel, question: Question, most_tokens: int) -> Generator[Event, None, Reply]:
    """The prompt must end where the answer begins."""
    if (lead := prompts.DIRECT_ANSWER.get(question.form)) is None:
        written = yield from _write(model, most_tokens, sentences=None)
        return Reply(_tidy(written), is_open=True, is_cut_short=written.stop == "limit")
    reason = yield from write_reason(model, question)
    # Without the question before it, the direct answer is often only the reason's subject.
    model.append(f"\n\nQuestion: {prompts.defuse(question.text)}{lead}")
    yield Wrote("\n", is_answer=True)
    direct = yield from _write(model, _DIRECT_TOKENS, sentences=1)
    if bold := _IN_BOLD.match(direct.text):  # whatever follows is the reason again
        direct = Written(bold[0], direct.tokens, stop=None)
    answer = re.sub(r"^[-*] (?=.*$)", "", _tidy(direct).replace("**", ""))  # one item is no list
    if question.form == "yes-no" and (word := re.match(r"(\w+)[,.;:!]", answer)):
        answer = word[1]
    answer = answer if answer.count(".") > 1 and answer[-2:-1].isupper() else answer.removesuffix(".")
    return Reply(answer, reason, is_cut_short=direct.stop == "limit")


def write_reason(
    model: LanguageModel, question: Question, most_tokens: int = _REASON_TOKENS, *, is_answer: bool = True
) -> Generator[Event, None, str]:
    """For a yes or no it is led in, or the model gives its verdict first and then finds grounds for it."""
    is_led = question.form == "yes-no" and may_be_english(question.text)
    model.append(prompts.STATING * is_led)
    text = _tidy((yield from _write(model, min(most_tokens, _REASON_TOKENS), _REASON_SENTENCES, is_answer)))
    return text[:1].upper() + text[1:] if is_led else text


def _write(
    model: LanguageModel, most_tokens: int, sentences: int | None, is_answer: bool = True
) -> Generator[Event, None, Written]:
    def is_complete(text: str, tokens: int) -> bool:
        if _LOOP.search(text[-800:]):
            return True
        said = text.strip()
        if sentences is None or not said or said.endswith(":") or said.count("```") % 2:
            return False
        is_list = re.search(r":\s*\n|^[-*•] ", said) is not None
        if text.endswith("\n\n") or (text.endswith("\n") and not is_list):
            return True
        is_at_a_stop = re.search(r"(?:[^\W\d]{5}|\b[a-z]{3,4})[.。]$", said) is not None  # not at "Inc."
        return is_at_a_stop and not is_list and len(sentence_spans(f"{said} Next")) > sentences

    # The thought has done any exploring, so the answer takes the likeliest words.
    return (yield from write(model, most_tokens, GREEDY, _STOPS, is_complete, is_answer=is_answer))


def _tidy(written: Written) -> str:
    """Without emphasis, words about the passages, a repeated ending, or a sentence that was broken off."""
    text = (
        _LOOP.sub(lambda loop: loop[1] or loop[2], written.text)
        if written.stop == "complete"
        else written.text
    )
    if written.stop == "limit" and len(spans := sentence_spans(text)) > 1:
        text = text[: spans[-2][1]]
    stretches = re.split(r"(```.*?(?:```|\Z)|`[^`\n]+`)", text, flags=re.DOTALL)
    stretches[::2] = [without_asides(re.sub(r"\*\*(.+?)\*\*", r"\1", prose)) for prose in stretches[::2]]
    text = re.sub(r"\$*\\boxed\{(?:\\text\{)?([^{}]*)\}+\$*", r"\1", "".join(stretches)).strip()
    return text + "\n```" * (text.count("```") % 2)
