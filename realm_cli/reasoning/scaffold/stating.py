"""For a model that reads best with no thought and no form to follow: it states the facts, then sums up."""

from collections.abc import Generator

from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.boundaries import ends_statement
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.protocol import Reply, Request, read_reply
from realm_cli.reasoning.speaker import Claim
from realm_cli.reasoning.writing import probe, share_of_yes, steady, write
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import is_negative, terms, yes_or_no

_DIRECT_TOKENS = 24
_QUERY_TOKENS = 40


class Stating:
    follows_rules = False

    def __init__(self, meter: Meter, question: str, budget: Budget) -> None:
        self._meter, self._model, self._question, self._budget = meter, meter.model, question, budget
        self._statement: Reply | None = None
        self._before_statement = 0

    def begin(self, evidence: str) -> None:
        request = prompts.first_request(evidence, self._question)
        self._model.start(self._model.chat.request(prompts.ROLE, (), request))
        self._statement = None

    def write_step(self) -> Generator[Event, None, Claim | None]:
        """Its confidence comes first: once it has said a thing, it is sure of it."""
        if self._statement:
            return None
        model, vote = self._model, self.aside(prompts.VOTE_BEFOREHAND)
        confidence = share_of_yes(model, vote)
        self._meter.uses["confidence"] += model.count(*vote)
        self._before_statement = model.mark()
        model.append(*self.aside(prompts.STATE))
        written = yield from write(
            model, self._budget.answer, steady(model), ("\nQuestion:",), ends_statement
        )
        self._meter.uses["answer"] += written.tokens
        self._statement = read_reply(written.text, is_cut_short=written.stop == "limit")
        text = written.text.strip()
        return Claim(text, confidence=confidence, is_last=True) if text else None

    def write_reply(self) -> Generator[Event, None, Reply]:
        """The statement, under a direct answer if that is a yes, a no or the gist of its one sentence."""
        statement = self._statement or Reply()
        if not statement.text or yes_or_no(statement.text) is not None:
            return statement
        lead = [*self.aside(prompts.IN_FEW_WORDS), "**"]  # in bold, it gives the bare fact
        written = probe(self._model, lead, _DIRECT_TOKENS, lambda text: "*" in text or "\n" in text)
        direct, is_whole, _ = written.strip().partition("*")
        if yes_or_no(direct) is None:
            if is_negative(direct) and not is_negative(self._question):  # such as "Not stated"
                return Reply(is_not_found=True)
            is_gist = len(sentence_spans(statement.text)) == 1 and terms(direct) <= terms(statement.text)
            if not (is_whole and is_gist):
                return statement
        yield Wrote(direct, is_answer=True)
        return read_reply(f"{direct}\n{statement.text}", is_cut_short=statement.is_cut_short)

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        if not self._statement:
            return [prompts.defuse(f"\n\n{request}"), chat.reply()]
        return [chat.next_request(), prompts.restated(self._question, request), chat.reply()]

    def ask_what_is_missing(self, tried: str) -> list[Request]:
        lead = [*self.aside(prompts.ASK_FOR_THE_FACT + tried), "Question:"]
        written = probe(self._model, lead, _QUERY_TOKENS, lambda text: "\n" in text.lstrip() or "?" in text)
        query = written.strip().partition("\n")[0].strip(' "*')
        return [Request("SEARCH", query)] if terms(query) else []

    def hear(self, text: str) -> None:
        """It would go on believing what it had made up, so new evidence takes its statement's place."""
        if text.startswith(prompts.MORE_EVIDENCE):
            self._model.rewind(self._before_statement)
            self._model.append(prompts.request(f"\n\n{text}\n\n", self._question))
            self._statement = None
