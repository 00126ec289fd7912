"""Reading on in a document, and going through the whole of one."""

from collections.abc import Generator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.entailment import covering
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.requests.refusal import RequestError
from realm_cli.reasoning.requests.tables import Tables
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Speaker
from realm_cli.reasoning.writing import probe
from realm_cli.retrieval.compression import Excerpt, Span
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import terms
from realm_cli.text.words import share_held

LONGEST_FILE = 1_000_000  # characters; hours of reading on a CPU

_REACH = 4  # passages, each way
_FIRST_LOOKS_A_PART = 3  # more at once is slower on a CPU, and its middle gets lost
_NOTE_TOKENS = (24, 256)  # the fewest and the most for one part
_COPIED = 0.5  # the share of a note's words that a sentence must have to be its source


def read_around(run: Run, tables: Tables, pointed_at: list[Exhibit], budget: int) -> list[Exhibit]:
    """The rest of the passage, what follows and precedes it, and any table that it is part of."""
    around: list[Result] = []
    shown: list[Exhibit] = []
    for result in [source.result for exhibit in pointed_at for source in exhibit.sources[-1:]]:
        stored, index = result.stored, run.searcher.index
        near = index.passages_between(stored.file_id, stored.ordinal - _REACH, stored.ordinal + _REACH)
        near.sort(key=lambda other: abs(other.ordinal - stored.ordinal - 0.25))
        around += map(Result, near)
        if stored.passage.rows:
            from realm_cli.tables.table import tables_of

            whole = tables_of(index.passages_of(stored.file_id), {stored.id})
            shown += tables.show(whole, run.text, [result], budget)
    wanted = list(filter(run.evidence.is_unseen, around))
    # Cut down by the same question, a passage would give the sentences that it gave before.
    excerpts = run.evidence.fit(run.text, wanted[:1], wanted[1:], budget, without=run.evidence.seen)
    return shown + _in_order(run.evidence.unseen(excerpts))


def read_whole(
    run: Run, speaker: Speaker, pointed_at: list[Exhibit], name: str, room: int
) -> Generator[Event, None, list[Exhibit]]:
    """All of it if it fits. Otherwise the model reads it in parts, and what it picks out is put in view."""
    excerpts = _whole_text(run, pointed_at, name)
    most = min(room * 2 // 3, _FIRST_LOOKS_A_PART * run.budget.first_look)
    parts = _parts(run, excerpts, most)
    if len(parts) == 1:
        return _in_order(run.evidence.unseen(excerpts))
    note_tokens = min(max(most // (2 * len(parts)), _NOTE_TOKENS[0]), _NOTE_TOKENS[1])
    picked: dict[Result, set[Span]] = {}
    for number, part in enumerate(parts, 1):
        request = prompts.PICK_OUT.format(number=number, count=len(parts), words=note_tokens * 2 // 3)
        text = "\n\n".join(Exhibit.of(excerpt).body for excerpt in part)
        note = probe(run.model, speaker.aside(f"{text}\n\n{request}"), note_tokens)
        yield run.meter.record(f"Part {number} of {len(parts)}: {note.strip()}", decision="all of it is read")
        for sentence in _copied(note, part):
            picked.setdefault(sentence.result, set()).update(sentence.spans)
    exhibits = run.evidence.unseen(Excerpt(each, tuple(sorted(spans))) for each, spans in picked.items())
    if not exhibits:
        raise RequestError("all of it was read, and nothing more in it bears on the question")
    while run.evidence.size(exhibits) > most:
        yield Notice(
            "Not all that the model picked out of the document fits its context, so some is left out."
        )
        exhibits = exhibits[: len(exhibits) - 1 : 2]
    return _in_order(exhibits)


def _whole_text(run: Run, pointed_at: list[Exhibit], name: str) -> list[Excerpt]:
    files = {source.result.stored.file_id for exhibit in pointed_at for source in exhibit.sources[:1]}

    def find(scope: Scope) -> list[Result]:
        """The name is read anew each time, since a file that has changed has other passages."""
        lookup = run.searcher.lookup("", scope)
        if files:
            ids = lookup.passages_in(files)
        elif choice := run.searcher.interpret(name, scope).choice or run.evidence.reading.choice:
            ids = lookup.passages_in(choice.files) & choice.passages
        else:
            raise RequestError("give the number of a passage of that document, as in WHOLE: [2]")
        passages = run.searcher.index.passages(ids)
        return [Result(each) for each in sorted(passages, key=lambda each: (each.file_id, each.ordinal))]

    results = run.evidence.fresh(find)
    if (size := sum(len(result.text) for result in results)) > LONGEST_FILE:
        raise RequestError(f"it has {size:,} characters, and at most {LONGEST_FILE:,} can be read whole")
    return [excerpt for excerpt in map(Excerpt.whole, results) if excerpt.spans]


def _parts(run: Run, excerpts: list[Excerpt], most: int) -> list[list[Excerpt]]:
    parts: list[list[Excerpt]] = [[]]
    spent = 0
    for excerpt in excerpts:
        size = run.evidence.size([excerpt])
        if spent + size > most and parts[-1]:
            parts.append([])
            spent = 0
        parts[-1].append(excerpt)
        spent += size
    return parts


def _copied(note: str, part: list[Excerpt]) -> list[Excerpt]:
    """The document's own sentences, so that nothing which the model made up becomes evidence."""
    sentences = [sentence for excerpt in part for sentence in excerpt.split()]
    said = [note[start:end] for start, end in sentence_spans(note)]
    nearest = [(terms(text), covering(text, sentences)[0]) for text in said]
    return [sentence for words, sentence in nearest if share_held(words, terms(sentence.text)) >= _COPIED]


def _in_order(exhibits: list[Exhibit]) -> list[Exhibit]:
    """Evidence is laid out with the first last, so this gives the document's own order."""
    return sorted(exhibits, key=lambda exhibit: -exhibit.sources[0].result.stored.ordinal)
