""" "Summarise contract.pdf": the whole file is read, in parts if it must be, and nothing is searched for."""

import re
from collections.abc import Generator, Iterator
from pathlib import PurePosixPath

from realm_cli.errors import RealmError
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import write_answer
from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.checking.explanation import cite_explanation
from realm_cli.reasoning.events import Concluded, Event
from realm_cli.reasoning.intent import summary_subject
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result
from realm_cli.text.folding import fold
from realm_cli.text.words import content_words, stem, stems

LONGEST_FILE = 1_000_000  # characters; hours of reading on a CPU
_PART_TOKENS = 2000  # more at once is slower on a CPU, and its middle gets lost
_NOTE_TOKENS = 128
_SUMMARY_TOKENS = 640  # notes that are longer than this together are condensed
_MANNER = stems(
    "file document whole please briefly short few two three sentence paragraph word bullet key main point"
)
_DOCUMENT = re.compile(r"[^\s\"']+\.(?:pdf|docx|pptx|xlsx|odt|rtf|epub|md|txt|html|eml|csv)\b")


def file_to_summarise(run: Run) -> int | None:
    """The file that the question names, or the one that `--path` leaves if it names nothing else."""
    if (subject := summary_subject(run.question)) is None:
        return None
    allowed, subject = run.asked.file_ids, fold(subject).replace("\\", "/").replace("./", "")
    files = {at: name for at, name in run.searcher.index.files() if allowed is None or at in allowed}
    words = _own_words(subject)
    if len(files) == 1 and not words:
        return next(iter(files))
    paths = {at: PurePosixPath(fold(name)) for at, name in files.items()}
    spelled = [(at, str(path)) for at, path in paths.items() if path.suffix and _names(subject, str(path))]
    spelled = spelled or [
        (at, path.name) for at, path in paths.items() if path.suffix and _names(subject, path.name)
    ]
    if not spelled and (unknown := _DOCUMENT.search(subject)):
        raise RealmError(
            f"No indexed file is called {unknown[0]}.", "Check the name and --path, or run `realm index`."
        )
    # With other words ("the notice clause in lease.pdf"), it is a subject to search for.
    named = [at for at, name in spelled if not _own_words(subject.replace(name, " "))] or [
        at for at, path in paths.items() if words and words == _own_words(path.stem.replace("_", " "))
    ]
    if len(named) > 1:
        listed = ", ".join(files[at] for at in named[:5])
        raise RealmError(
            f"That could be any of {len(named)} files: {listed}.", "Name one, by its path or with --path."
        )
    return named[0] if named else None


def summarise(run: Run, file_id: int) -> Iterator[Event]:
    excerpts = [Excerpt.whole(Result(stored)) for stored in run.searcher.index.passages_of(file_id)]
    if (size := sum(len(excerpt.result.text) for excerpt in excerpts)) > LONGEST_FILE:
        raise RealmError(
            f"That file has {size:,} characters, and realm summarises up to {LONGEST_FILE:,}.",
            "Ask about one of its subjects instead.",
        )
    _begin(run, [])
    run.require_room()
    budget = min(run.room(), _PART_TOKENS)
    notes = yield from _read(run, excerpts, budget)
    while len(notes) > 1 and run.model.count(" ".join(notes)) > _SUMMARY_TOKENS:
        if len(groups := _groups(run, notes, budget)) == len(notes):
            break  # no two fit the context together
        notes = [_write(run, notes[group]) for group in groups]
    guess = "\n\n".join(filter(None, notes))
    text, sentences = cite_explanation(run.question, run.evidence, guess) if excerpts else ("", [])
    reason = "the file states it" if sentences else "the file does not state it"
    yield Concluded(guess, bool(sentences), reason, **run.lap())
    citations = [cite(sentence.result, *sentence.spans) for sentence in sentences]
    yield run.finish("answered", text, citations) if sentences else run.finish("not_found")


def _read(run: Run, excerpts: list[Excerpt], budget: int) -> Generator[Event, None, list[str]]:
    parts = [excerpts[group] for group in _groups(run, [excerpt.text for excerpt in excerpts], budget)]
    if len(parts) > 1:
        run.answer_tokens = _NOTE_TOKENS
    notes = []
    for number, part in enumerate(parts, 1):
        _begin(run, [])
        shown = yield from run.deliver(run.question, [], part)
        notes.append(_write(run, [excerpt.text for excerpt in shown]))
        if len(parts) > 1:
            yield run.record(f"Part {number} of {len(parts)}: {notes[-1]}", decision="the whole file is read")
    return notes


def _groups(run: Run, texts: list[str], budget: int) -> list[slice]:
    """Runs of texts that each fit the budget."""
    starts, spent = [], budget
    for at, text in enumerate(texts):
        cost = run.model.count(prompts.block([text]))
        if (spent := spent + cost) > budget:
            starts.append(at)
            spent = cost
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=False)]


def _begin(run: Run, texts: list[str]) -> None:
    request = f"{prompts.block(texts)}{prompts.SUMMARY_REQUEST.format(question=prompts.defuse(run.question))}"
    run.model.start(run.model.chat.prompt(prompts.SUMMARY, (), request))


def _write(run: Run, texts: list[str]) -> str:
    _begin(run, texts)
    return write_answer(run, prompts.answer_lead(explains=True))


def _own_words(text: str) -> list[str]:
    return [word for word in content_words(text) if stem(word) not in _MANNER and not word.isdigit()]


def _names(subject: str, name: str) -> bool:
    return name in subject and re.search(rf"(?<![\w./-]){re.escape(name)}(?!\.?\w)", subject) is not None
