"""Serves the requests of one question, within its budget."""

from collections.abc import Generator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.pausing.decide import Pause
from realm_cli.reasoning.protocol import Request, numbers_cited
from realm_cli.reasoning.requests.agreeing import agreed_query
from realm_cli.reasoning.requests.computing import compute
from realm_cli.reasoning.requests.files import list_files
from realm_cli.reasoning.requests.reading import read_around, read_whole
from realm_cli.reasoning.requests.refusal import RequestError
from realm_cli.reasoning.requests.searching import first_look, search_further
from realm_cli.reasoning.requests.tables import Tables
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Speaker, repeats
from realm_cli.retrieval.result import Result

_MOST_AT_ONCE = 4
_MOST_COMPUTING_TURNS = 4


class Desk:
    def __init__(self, run: Run, speaker: Speaker) -> None:
        self.pauses = 0  # in which it searched or read; a computation costs little, and is counted apart
        self.is_open = True
        self._run, self._speaker, self._tables = run, speaker, Tables(run)
        self._made: list[Request] = []
        self._other_turns = 0

    @property
    def may_search(self) -> bool:
        return self.is_open and self.pauses < self._run.budget.pauses

    @property
    def tried(self) -> str:
        return prompts.already_tried(self._made)

    def is_new(self, request: Request) -> bool:
        earlier = [made.text for made in self._made if made.kind == request.kind]
        return not repeats(request.text, earlier) if request.kind == "SEARCH" else request.text not in earlier

    def first_look(self, results: list[Result]) -> Generator[Event, None, str]:
        run = self._run
        exhibits = first_look(run, self._tables, results, min(run.budget.first_look, run.room()))
        exhibits = yield from run.evidence.deliver(run.text, exhibits, run.room(), results)
        if run.profile.confirms_queries and exhibits and exhibits[0].kind == "table":
            exhibits = yield from self._with_result_for_table(exhibits)
        shown = run.evidence.text_of(exhibits)
        is_told = self._speaker.follows_rules and not self.may_search
        return f"{shown}{prompts.NO_MORE_SEARCHES}\n\n" if is_told else shown

    def serve(self, requests: list[Request], thought: str, pause: Pause) -> Generator[Event, None, str]:
        """What the model is to be told."""
        remarks = [prompts.TOO_MANY.format(count=_MOST_AT_ONCE)] if requests[_MOST_AT_ONCE:] else []
        run, requests = self._run, requests[:_MOST_AT_ONCE]
        is_search = self.may_search and any(request.kind in ("SEARCH", "READ") for request in requests)
        budget = run.budget.pause * (2 if pause.wide else 1) // min(len(requests), 2)
        thought = thought if pause.query == "reasoning" or run.settings.reasoning_search else ""
        is_stuck = not any(map(self.is_new, requests))
        shown = ""
        for request in requests:
            try:
                room = run.room() - run.model.count(shown)
                exhibits = yield from self._fetch(request, thought, min(budget, room), room)
                delivered = yield from run.evidence.deliver(request.text, exhibits, room)
                shown += run.evidence.text_of(delivered)
                if not delivered:
                    remarks.append(prompts.NOTHING_NEW.format(request=request))
            except RequestError as error:
                remarks.append(prompts.FAILED.format(request=request, cause=error))
            self._made.append(request)
        self.pauses += is_search
        self._other_turns += not is_search
        has_turns = self._other_turns < _MOST_COMPUTING_TURNS and not (is_stuck and not shown)
        self.is_open = has_turns and run.room() > run.model.count(shown)
        if not self._speaker.follows_rules:
            remarks = []
        elif not self.may_search and (is_search or not self.is_open):
            remarks.append(prompts.NO_MORE_SEARCHES if self.is_open else prompts.NO_MORE_REQUESTS)
        return "\n".join([prompts.MORE_EVIDENCE, shown.strip(), *remarks] if shown else remarks)

    def _with_result_for_table(self, exhibits: list[Exhibit]) -> Generator[Event, None, list[Exhibit]]:
        run, passages = self._run, [exhibit for exhibit in exhibits if exhibit.kind == "passage"]
        query = yield from agreed_query(run, self._tables, run.evidence.text_of(exhibits))
        self._speaker.begin(run.evidence.text_of(passages))  # so that the room is known
        if not query:
            return passages
        result = yield from compute(run, self._tables, query, run.budget.pause)
        return passages + (yield from run.evidence.deliver(query, [result], run.room()))

    def _fetch(
        self, request: Request, thought: str, budget: int, room: int
    ) -> Generator[Event, None, list[Exhibit]]:
        run = self._run
        if request.kind == "SQL":
            return [(yield from compute(run, self._tables, request.text, min(room, 2 * run.budget.pause)))]
        if request.kind == "FILES":
            return list_files(run.evidence, request.text)
        pointed_at = run.evidence.numbered(numbers_cited(request.text))
        if request.kind == "WHOLE":
            return (yield from read_whole(run, self._speaker, pointed_at, request.text, room))
        if not self.may_search:
            raise RequestError(prompts.NO_MORE_SEARCHES)
        if request.kind == "READ" and pointed_at:
            return read_around(run, self._tables, pointed_at, budget)
        return search_further(run, self._tables, request.text, thought, budget)
