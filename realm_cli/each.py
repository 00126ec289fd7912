"""The same questions, asked of every file in turn."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from importlib.metadata import version
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal, NamedTuple

from realm_cli.config import Settings
from realm_cli.documents.own_output import OWN_OUTPUT_REASON
from realm_cli.errors import ModelError
from realm_cli.progress import Reporter
from realm_cli.reasoning import examples, prompts
from realm_cli.reasoning.events import Answer, Citation, Status
from realm_cli.reasoning.scaffold import examples as scaffold_examples
from realm_cli.retrieval.freshness import Freshness
from realm_cli.retrieval.scope import Scope
from realm_cli.store.history.file_answers import FileAnswers
from realm_cli.store.index import Index, day_changed
from realm_cli.text.dates import find_dates

Asker = Callable[[str, Scope], Answer]

MOST_JOBS = 256
_TASK = "Asking"
_STALE = "it has changed or gone since it was indexed; run `realm index`"
# The model counts by its name, the embedder is the index's own, and a wait shapes no answer.
_SETTINGS_LEFT_OUT = ("model", "embedder", "server_timeout")


@dataclass(frozen=True)
class FileAnswer:
    path: Path
    question: str
    status: Status | Literal["unreadable", "failed"]  # failed: the model or its server did
    answer: str = ""
    detail: str = ""  # the reasons and conditions, or else what went wrong
    citations: list[Citation] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    tokens: int = field(default=0, compare=False)  # spent on it in this run: none, if it was saved

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "tokens"}


class _Job(NamedTuple):
    path: Path
    question: str
    file_id: int
    place: Path  # where its answer is saved


def conditions(settings: Settings, *more: object) -> str:
    """All that an answer depends on, but for its file and question."""
    shaping = {name: value for name, value in vars(settings).items() if name not in _SETTINGS_LEFT_OUT}
    wording = [
        value
        for module in (prompts, examples, scaffold_examples)
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, str | tuple | list)
    ]
    return repr((version("realm-cli"), wording, shaping, *more))


class EachFile:
    def __init__(self, index: Index, freshness: Freshness, conditions: str, reporter: Reporter) -> None:
        self._index, self._reporter = index, reporter
        self._saved = FileAnswers(index, conditions)
        self._scope = freshness.scope
        freshness.mend(self._scope.file_ids(index))
        self._stale = freshness.scope.left_out

    def ask(
        self, questions: Sequence[str], new_asker: Callable[[], Asker], jobs: int
    ) -> Generator[FileAnswer, None, None]:
        """By path, then by question. Each of the `jobs` has an asker of its own, made when first needed."""
        plan = self._plan(questions)
        waiting = [job for job in plan if isinstance(job, _Job)]
        saved = [row for row in plan if isinstance(row, FileAnswer) and row.status != "unreadable"]
        if saved:
            self._reporter.notice(f"{len(saved):,} of {len(plan):,} answers are known already.")
        askers = [new_asker() for _ in waiting[:jobs]]
        if waiting:
            self._reporter.progress(_TASK, 0, len(waiting))
        with closing(self._answers(waiting, askers)) as answers:
            counted = enumerate(answers, 1)
            for row in plan:
                if isinstance(row, _Job):
                    done, row = next(counted)
                    self._reporter.progress(_TASK, done, len(waiting))
                yield row

    def _plan(self, questions: Sequence[str]) -> list[FileAnswer | _Job]:
        """Each row, or else the job that will give it."""
        plan: list[FileAnswer | _Job] = []
        with self._index.snapshot():
            unreadable = unreadable_files(self._index, self._scope)
            for file_id, path in self._index.paths(self._scope.file_ids(self._index)).items():
                if file_id in self._stale:
                    unreadable[path] = _STALE
                else:
                    jobs = (_Job(path, q, file_id, self._saved.place_of(file_id, q)) for q in questions)
                    plan += [self._recall(job) or job for job in jobs]
        for path, reason in unreadable.items():
            plan += [FileAnswer(path, question, "unreadable", detail=reason) for question in questions]
        return sorted(plan, key=lambda row: row.path)

    def _recall(self, job: _Job) -> FileAnswer | None:
        saved = self._saved.load(job.place)
        if not saved or saved.pop("only_on", None) not in (None, str(date.today())):
            return None
        # The folder may have moved since.
        citations = [Citation(**cited | {"path": job.path}) for cited in saved["citations"]]
        return replace(FileAnswer(**saved), path=job.path, citations=citations)

    def _answer(self, job: _Job, asker: Asker) -> FileAnswer:
        from realm_cli.models.servers.connection import ServerError

        row = FileAnswer(job.path, job.question, "failed")
        try:
            said = asker(job.question, replace(self._scope, file_id=job.file_id))
        except (ModelError, ServerError) as error:  # not saved, so the next run asks again
            return replace(row, detail=str(error))
        copied = ("status", "answer", "detail", "citations", "caveats", "withdrawn", "tokens")
        row = replace(row, **{name: getattr(said, name) for name in copied})
        only_on = str(date.today()) if _may_change_with_the_day(said) else None
        try:
            self._saved.save(job.place, row.to_json() | {"only_on": only_on})
        except OSError as error:  # a full or read-only disk must not cost the answer
            self._reporter.notice(f"The answer cannot be saved for next time: {error.strerror}.")
        return row

    def _answers(self, jobs: Sequence[_Job], askers: Sequence[Asker]) -> Generator[FileAnswer, None, None]:
        if len(askers) == 1:  # in this thread, where Ctrl-C can stop a local model
            yield from (self._answer(job, askers[0]) for job in jobs)
            return
        from multiprocessing.pool import ThreadPool

        idle: SimpleQueue[Asker] = SimpleQueue()
        for asker in askers:
            idle.put(asker)

        def answer(job: _Job) -> FileAnswer:
            asker = idle.get()
            try:
                return self._answer(job, asker)
            finally:
                idle.put(asker)

        with ThreadPool(len(askers)) as pool:  # unlike an executor, it does not hold up Ctrl-C
            yield from pool.imap(answer, jobs)


def _may_change_with_the_day(said: Answer) -> bool:
    """The model is told the date, so "Has it expired?" and "How long is left?" do not keep."""
    text = "\n".join([said.answer, said.detail, *(citation.quote for citation in said.citations)])
    is_calculated = said.computation is not None and not said.computation.rows
    return is_calculated or any(written.period.last >= date.today() for written in find_dates(text))


def unreadable_files(index: Index, scope: Scope) -> dict[Path, str]:
    """Those in scope, each with its reason. The last run's own sheet is not one to be asked."""
    is_named, reasons = scope.name_filter(), {}
    for file in index.unread_files():
        if is_named(file.relative) and file.reason != OWN_OUTPUT_REASON:
            day = day_changed(file.path, file.stamp)
            if not scope.period or not day or day in scope.period:
                reasons[file.path] = file.reason
    return reasons
