"""For a model that reads best with no thought and no form to follow: it states the facts, then sums up."""

import re
from collections.abc import Generator

from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.boundaries import ends_statement
from realm_cli.reasoning.checking.exact import lacking_name
from realm_cli.reasoning.checking.verdict import Verdict
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.examples import SUB_QUESTIONS
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.protocol import Reply, Request, read_reply, without_marks
from realm_cli.reasoning.speaker import Claim, repeats
from realm_cli.reasoning.writing import probe, share_of_yes, steady, write
from realm_cli.text.wording import is_negative, terms, yes_or_no

_DIRECT_TOKENS = 24
_SUB_QUESTION_TOKENS = 80
_MOST_SEARCHED = 3
_PAST_THE_BOLD = re.compile(r"\*\*\s*[^\s*]|\n")
_MORE_ITEMS = re.compile(r"\*\*\s*(?:and\b|or\b|[,&])")


class Stating:
    follows_rules = False

    def __init__(self, meter: Meter, question: str, budget: Budget, asks_confidence: bool) -> None:
        self._meter, self._model, self._question, self._budget = meter, meter.model, question, budget
        self._asks_confidence = asks_confidence
        self._evidence = ""
        self._searched: list[str] = []
        self._statement: Reply | None = None
        self._before_statement = 0

    def begin(self, evidence: str) -> None:
        request = prompts.first_request(evidence, self._question)
        self._model.start(self._model.chat.request(prompts.ROLE, (), request))
        self._evidence, self._statement = evidence, None

    def write_step(self) -> Generator[Event, None, Claim | None]:
        """Its confidence comes first: once it has said a thing, it is sure of it."""
        if self._statement or not self._evidence:  # with none, it would answer from memory
            return None
        model, confidence = self._model, None
        if self._asks_confidence:
            confidence = share_of_yes(model, self._opening(prompts.VOTE_BEFOREHAND))
            self._meter.uses["confidence"] += model.count(*self._opening(prompts.VOTE_BEFOREHAND))
        self._before_statement = model.mark()
        model.append(*self._opening(prompts.STATE))
        written = yield from write(
            model, self._budget.answer, steady(model), ("\nQuestion:",), ends_statement
        )
        self._meter.uses["answer"] += written.tokens
        self._statement = read_reply(written.text, is_cut_short=written.stop == "limit")
        text = written.text.strip()
        return Claim(text, confidence=confidence, is_last=True) if text else None

    def write_reply(self) -> Generator[Event, None, Reply]:
        """The statement, under a direct answer if that is a yes, a no or all of its gist."""
        statement = self._statement or Reply(is_not_found=True)
        if not statement.text or yes_or_no(statement.text) is not None:
            return statement
        lead = [*self.aside(prompts.IN_FEW_WORDS), "**"]  # in bold, it gives the bare fact
        written = probe(self._model, lead, _DIRECT_TOKENS, lambda text: bool(_PAST_THE_BOLD.search(text)))
        direct, is_closed, _ = written.strip().partition("*")
        if yes_or_no(direct) is None:
            if is_negative(direct) and not is_negative(self._question):  # such as "Not stated"
                return Reply(is_not_found=True)
            is_whole = is_closed and not direct.endswith(":") and not _MORE_ITEMS.search(written)
            if not is_whole or ":\n" in statement.text or not terms(direct) <= terms(statement.text):
                return statement
        yield Wrote(direct, is_answer=True)
        return read_reply(f"{direct}\n{statement.text}", is_cut_short=statement.is_cut_short)

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        return [chat.next_request(), prompts.restated(self._question, request), chat.reply()]

    def ask_what_is_missing(self, tried: str) -> list[Request]:
        """Its last sub-questions, and its statement, which is worded as the missing passage might be."""
        model, said = self._model, self._statement.text if self._statement else ""
        model.rewind(self._before_statement)  # it would go on believing what it had made up
        asked = [each for each in self._sub_questions() if not repeats(each, self._searched)]
        model.append(*self._opening(prompts.STATE), said)
        if self._searched and not asked:  # its statement again, in other words, would find the same
            return []
        queries = [*asked[-_MOST_SEARCHED:], " ".join(without_marks(said).split())]
        self._searched += queries
        return [Request("SEARCH", query) for query in queries if terms(query)]

    def hear(self, text: str) -> None:
        """New evidence joins the old, and the question is put afresh. Told of "more", it grows too sure."""
        if text.startswith(prompts.MORE_EVIDENCE):
            self.begin(f"{self._evidence}{text.removeprefix(prompts.MORE_EVIDENCE).strip()}\n\n")

    def take_back(self, verdict: Verdict) -> bool:
        """Shown its faults, it repeats them. Asked afresh, it gives something true that is no answer."""
        return False

    def _sub_questions(self) -> list[str]:
        """Without those whose names it has made up, or has taken from the examples."""
        examples = SUB_QUESTIONS.format(question=prompts.defuse(self._question))
        lead = [*self._opening(prompts.BREAK_DOWN), examples]
        lines = probe(self._model, lead, _SUB_QUESTION_TOKENS, _ends_sub_questions).splitlines()
        asked = dict.fromkeys(f"{line.partition('?')[0].strip('- ')}?" for line in lines if "?" in line)
        known = f"{self._question}\n{self._evidence}"
        return [each for each in asked if not lacking_name(each, known)]

    def _opening(self, request: str) -> list[Part]:
        """A request that follows the question, in the same turn."""
        return [f"\n\n{request}", self._model.chat.reply()]


def _ends_sub_questions(text: str) -> bool:
    return "\n\n" in text or text.count("\n") > _MOST_SEARCHED
