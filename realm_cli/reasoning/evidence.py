"""The evidence in view for one question, and the searches that bring it."""

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from dataclasses import replace

from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.events import Event, Retrieved, Shown
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.meter import Meter
from realm_cli.retrieval.compression import Excerpt, Sentence, compress, reading_order
from realm_cli.retrieval.prefetch import Prefetcher
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher
from realm_cli.text.wording import names_in

_WORTH_CUTTING = 80  # tokens
_MOST_CUT = 3  # passages
_DROPPED_NAMED = 5


class Evidence:
    def __init__(self, searcher: Searcher, scope: Scope, question: str, meter: Meter) -> None:
        self.searcher = searcher
        self.exhibits: list[Exhibit] = []  # in the order of their numbers, from 1
        self.excerpts: list[Excerpt] = []  # all that they quote, the best of each delivery first
        self.retrievals = self.searches = 0
        self._question, self._meter = question, meter
        self._freshness = searcher.freshness(scope)
        self._read_question()
        if self.reading.choice and self._freshness.mend(self.reading.choice.files):
            self._read_question()

    @property
    def scope(self) -> Scope:
        return self._freshness.scope

    @property
    def passage_ids(self) -> set[int]:
        return {excerpt.result.stored.id for excerpt in self.excerpts}

    @property
    def known(self) -> str:
        """The question and all that is in view: what a figure or a name may come from."""
        return "\n".join([self._question, *(exhibit.text for exhibit in self.exhibits)])

    @property
    def results(self) -> str:
        """What was computed, which a model may give rounded."""
        return "\n".join(exhibit.body for exhibit in self.exhibits if exhibit.kind == "result")

    def search(
        self,
        query: str,
        k: int,
        *,
        hops: int | None = None,
        reasoning: str = "",
        hidden: Collection[str] = (),
    ) -> list[Result]:
        """Any query keeps to the documents that the question points at, unless some are `hidden`."""
        self.searches += 1

        def find(scope: Scope) -> list[Result]:
            scope, reading = replace(scope, hidden=[*scope.hidden, *hidden]), None if hidden else self.reading
            return self.searcher.search(
                query, k, hops=hops, scope=scope, reasoning=reasoning, reading=reading
            )

        return self.fresh(find)

    def fresh(self, find: Callable[[Scope], list[Result]]) -> list[Result]:
        """What `find` gives in the question's scope, with no passage that its file no longer holds."""
        return self._freshness.checked(find, after_change=self._read_question)

    def numbered(self, numbers: Sequence[int]) -> list[Exhibit]:
        return [self.exhibits[n - 1] for n in dict.fromkeys(numbers) if 1 <= n <= len(self.exhibits)]

    def fit(
        self,
        query: str,
        needed: list[Result],
        wanted: list[Result],
        budget: int,
        without: Collection[Sentence] = (),
    ) -> list[Excerpt]:
        """Whole passages where the budget allows, and else their sentences that bear most on the query."""
        chosen = list(map(Excerpt.whole, needed))
        if self.size(chosen) > budget:
            return self.compress(query, needed, budget, without)
        left_out: dict[int, Result] = {}
        for result in wanted:
            if any(result.stored.vector_id == excerpt.result.stored.vector_id for excerpt in chosen):
                continue
            if not left_out and self.size([*chosen, Excerpt.whole(result)]) <= budget:
                chosen.append(Excerpt.whole(result))
            else:
                left_out.setdefault(result.stored.vector_id, result)
        if (left := budget - self.size(chosen)) >= _WORTH_CUTTING:
            chosen += self.compress(query, list(left_out.values())[:_MOST_CUT], left, without)
        return chosen

    def compress(
        self, query: str, results: list[Result], budget: int, without: Collection[Sentence] = ()
    ) -> list[Excerpt]:
        return compress(query, results, self.searcher.relevance, self._meter.model.count, budget, without)

    @property
    def seen(self) -> set[Sentence]:
        return {(each.result.stored.vector_id, span) for each in self.excerpts for span in each.spans}

    def is_unseen(self, result: Result) -> bool:
        return bool(self.unseen([Excerpt.whole(result)]))

    def unseen(self, excerpts: Iterable[Excerpt]) -> list[Exhibit]:
        """Those of which some sentence is not in view, in this file or as a copy in another."""
        seen = self.seen
        return [
            Exhibit.of(excerpt)
            for excerpt in excerpts
            if any((excerpt.result.stored.vector_id, span) not in seen for span in excerpt.spans)
        ]

    def size(self, pieces: Iterable[Excerpt | Exhibit]) -> int:
        exhibits = (Exhibit.of(piece) if isinstance(piece, Excerpt) else piece for piece in pieces)
        return self._meter.model.count(block(enumerate(exhibits, 1)))

    def text_of(self, exhibits: Collection[Exhibit]) -> str:
        return block((n, exhibit) for n, exhibit in enumerate(self.exhibits, 1) if exhibit in exhibits)

    def deliver(
        self, query: str, exhibits: list[Exhibit], room: int, found: Sequence[Result] = ()
    ) -> Generator[Event, None, list[Exhibit]]:
        """Put as many in view as there is room for, and return those. They are given best first."""
        while exhibits and self.size(exhibits) > room:
            exhibits = exhibits[:-1]
        self.exhibits += _best_last(exhibits)
        self.excerpts += [source for exhibit in exhibits for source in exhibit.sources]
        self.retrievals += bool(exhibits)
        tokens = self._meter.model.count(self.text_of(exhibits))
        self._meter.uses["evidence"] += tokens
        self.prefetcher.prefetch(name for exhibit in exhibits for name in names_in(exhibit.body))
        kept = [source for exhibit in exhibits for source in exhibit.sources[:1]]
        dropped = [result for result in found[:_DROPPED_NAMED] if result.stored.id not in self.passage_ids]
        yield Retrieved(
            query,
            kept=[cite(excerpt.result, *excerpt.spans) for excerpt in kept],
            dropped=[cite(result, (0, len(result.text))) for result in dropped],
            tokens=tokens,
            seconds=self._meter.lap()["seconds"],
            passages=[Shown(e.result.text, [list(span) for span in e.spans]) for e in kept],
        )
        return exhibits

    def _read_question(self) -> None:
        self.reading = self.searcher.interpret(self._question, self.scope)
        with self.searcher.index.snapshot():
            self.lookup = self.searcher.lookup(self.reading.topic, self.scope)
            if self.reading.choice and self.reading.is_sure:
                self.lookup = self.lookup.within(self.reading.choice.passages)
        self.prefetcher = Prefetcher(self.lookup)


def block(numbered: Iterable[tuple[int, Exhibit]]) -> str:
    text, last_file = "", None
    for number, exhibit in numbered:
        file = exhibit.sources[0].result.relative if exhibit.kind == "passage" else None
        # File names can be long, and every token is paid for.
        label = exhibit.label.replace(file, "same file", 1) if file and file == last_file else exhibit.label
        text, last_file = f"{text}[{number}] {label}\n{exhibit.body}\n\n", file
    return text


def _best_last(exhibits: list[Exhibit]) -> list[Exhibit]:
    """A model follows what it read last."""
    passages = {exhibit.sources[0]: exhibit for exhibit in exhibits if exhibit.kind == "passage"}
    ordered = [passages[excerpt] for excerpt in reading_order(list(passages))]
    others = [exhibit for exhibit in reversed(exhibits) if exhibit.kind != "passage"]
    return ordered + others if others and others[-1] is exhibits[0] else others + ordered
