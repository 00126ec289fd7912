"""The documents that a question calls by name: "the Acme lease", "3M's 2018 report", or just "Adobe"."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from realm_cli.retrieval.cues.choice import Choice, Span
from realm_cli.retrieval.lookup import Lookup
from realm_cli.store.fulltext import in_body, phrase
from realm_cli.text.folding import fold
from realm_cli.text.references import DETERMINERS, NAME_LINKS, PARTY_LINKS, is_document_kind
from realm_cli.text.words import STOP_WORDS

_TOKEN = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?:fy)?((?:19|20)\d\d)(?:q\d)?")
_FILE_ENDING = re.compile(r"\w\.[a-z]", re.IGNORECASE)
_MOST_WORDS = 80
_MOST_CHOSEN = 6
_TIE = 0.5  # nats: files whose evidence is this close to the best one's are chosen with it
_COVERED = 0.7  # the share of the naming words that the chosen files must have
_CONCENTRATED = 0.75  # the share of a name's passages that must be in them, for it to be theirs alone
_SAMPLE = 20
_LONG = 15  # passages: with fewer, a name does no harm in the query, and more often is the topic


@dataclass(eq=False)
class _Word:
    text: str  # folded
    span: Span
    is_capitalised: bool
    named: set[int] = field(default_factory=set)  # files with it in their name or folder
    called: set[int] = field(default_factory=set)  # those, and files with it in their title
    carded: set[int] = field(default_factory=set)  # those, and files with it among their opening's names
    held: set[int] = field(default_factory=set)  # those, and files with it anywhere

    @property
    def could_name(self) -> bool:
        return bool(self.carded) or self.is_capitalised


def documents_named(lookup: Lookup) -> Choice | None:
    if typed := by_file_name(lookup):
        return typed
    words = _words(lookup)
    kinds = [at for at, word in enumerate(words) if is_document_kind(word.text)]
    choices = [choice for at in kinds for choice in _described(lookup, words, at)]
    if not any(choice.is_sure for choice in choices):
        choices += _by_bare_name(lookup, words)
    choices = [choice for choice in choices if choice.is_sure] or choices
    if not choices:
        return None
    files = frozenset().union(*(choice.files for choice in choices))
    return Choice(
        files,
        frozenset().union(*(choice.passages for choice in choices)),
        choices[0].is_sure,
        frozenset().union(*(choice.rivals for choice in choices)) - files,
        tuple(span for choice in choices for span in choice.spans),
        named_apart=frozenset(files for choice in choices for files in choice.named_apart or [choice.files]),
    )


def by_file_name(lookup: Lookup) -> Choice | None:
    """Files whose name is typed out with its ending, and perhaps its folder: "notes/memo.txt"."""
    if not _FILE_ENDING.search(lookup.query):
        return None
    spans: dict[int, Span] = {}
    for file_id, path in lookup.index.files():
        name = path.rpartition("/")[2]
        is_in_scope = lookup.file_ids is None or file_id in lookup.file_ids
        if is_in_scope and "." in name and name.lower() in lookup.query.lower():
            pattern = rf"(?<![\w/-])(?:\./)?(?:{re.escape(path)}|{re.escape(name)})(?!\w)"
            if match := re.search(pattern, lookup.query, re.IGNORECASE):
                spans[file_id] = match.span()
    if not 0 < len(spans) <= _MOST_CHOSEN:
        return None
    passages = frozenset(lookup.passages_in(set(spans)))
    each = frozenset(frozenset({file_id}) for file_id in spans)
    return Choice(frozenset(spans), passages, is_sure=True, spans=tuple(spans.values()), named_apart=each)


def _words(lookup: Lookup) -> list[_Word]:
    catalogue = lookup.index.catalogue
    tokens = list(_TOKEN.finditer(lookup.query))[:_MOST_WORDS]
    words = [
        _Word(fold(token[0]), token.span(), token.start() > 0 and not token[0].islower()) for token in tokens
    ]
    content = [word for word in words if word.text not in STOP_WORDS]
    for word in content:
        word.named = catalogue.named(year[1] if (year := _YEAR.fullmatch(word.text)) else word.text)
    for first, second in pairwise(content):
        together = catalogue.named(first.text + second.text)  # BESTBUY_2023.pdf
        first.named |= together
        second.named |= together
    for word in content:
        word.called = word.named | catalogue.called(word.text)
        word.carded = word.called | catalogue.opening_with(word.text)
        word.held = word.carded | catalogue.holding(word.text)
        if lookup.file_ids is not None:
            for files in (word.named, word.called, word.carded, word.held):
                files.intersection_update(lookup.file_ids)
    return words


def _described(lookup: Lookup, words: list[_Word], at: int) -> Iterator[Choice]:
    """The files that a noun such as "lease" and the words around it describe. There may be two or more."""
    kind, before, after = words[at], _modifiers(words[:at][::-1]), _parties(words[at + 1 :])
    naming = [word for word in (*before, *after) if word.text not in STOP_WORDS]
    if not naming and not (before or _is_determined(words, at)):
        return
    is_list = any(word.text == "and" for word in before)  # "the Acme and Borel leases"
    chosen: set[int] = set()
    left = naming
    while best := _best(lookup, left, kind, words):
        chosen |= best
        left = [word for word in left if not (word.carded if is_list else word.held) & best]
        if not any(word.called & kind.carded for word in left):
            break
    if not chosen or len(chosen) > _MOST_CHOSEN:
        return
    covered = [word for word in naming if word.held & chosen]
    if len(covered) < _COVERED * len(naming):
        return
    passages = lookup.passages_in(chosen)
    is_of_the_kind = bool(kind.carded & chosen)
    carded = [word for word in naming if word.carded & chosen]
    is_sure = (is_of_the_kind and carded == naming) or _is_theirs(lookup, carded, passages)
    rivals = _of_the_same_kind(lookup, chosen) | (kind.carded if is_of_the_kind else set())
    spans = (*_stretch(before[::-1], chosen), *_stretch(after, chosen, kind.span[1]))
    apart = _told_apart(chosen, naming)
    yield Choice(frozenset(chosen), frozenset(passages), is_sure, frozenset(rivals), spans, named_apart=apart)


def _told_apart(files: set[int], naming: list[_Word]) -> frozenset[frozenset[int]]:
    """The files in groups, by which of the words they have on their cards."""
    words_of = {file_id: [word for word in naming if file_id in word.carded] for file_id in files}
    return frozenset(frozenset(f for f in files if words_of[f] == words) for words in words_of.values())


def _by_bare_name(lookup: Lookup, words: list[_Word]) -> Iterator[Choice]:
    """Long files that are named for someone or something which hardly occurs outside them."""
    runs = groupby(words, key=lambda word: bool(word.named) and not _YEAR.fullmatch(word.text))
    for run in [list(run) for is_name, run in runs if is_name]:
        for naming in [run, *([word] for word in run if len(run) > 1)]:
            family = set.intersection(*(word.named for word in naming))
            chosen = _narrowed(family, words)
            if not 0 < len(chosen) <= _MOST_CHOSEN:
                continue
            theirs = lookup.passages_in(family)
            is_long = len(theirs) >= _LONG * len(family)
            if is_long and _is_theirs(lookup, naming, theirs) and _is_proper_name(lookup, naming):
                start, end = naming[0].span[0], naming[-1].span[1]
                span = start, end + 2 * (fold(lookup.query[end : end + 2]) == "'s")
                passages = frozenset(lookup.passages_in(chosen))
                yield Choice(
                    frozenset(chosen),
                    passages,
                    True,
                    frozenset(family | _of_the_same_kind(lookup, chosen)),
                    (span,),
                )
                break


def _of_the_same_kind(lookup: Lookup, files: set[int]) -> set[int]:
    """By the noun that the files use for themselves, which need not be the question's."""
    catalogue = lookup.index.catalogue
    kinds = {
        word for label in catalogue.labels(files) for word in _TOKEN.findall(label) if is_document_kind(word)
    }
    return set().union(*map(catalogue.called, kinds))


def _is_proper_name(lookup: Lookup, naming: list[_Word]) -> bool:
    """By how the documents write it, since a question may be typed in lower case."""
    name = lookup.query[naming[0].span[0] : naming[-1].span[1]]
    ids = sorted(lookup.fulltext.matching(in_body(phrase(name))))
    sample = lookup.index.passages(ids[:: len(ids) // _SAMPLE + 1])
    uses = re.findall(rf"\b{re.escape(name)}", " ".join(s.passage.text for s in sample), re.IGNORECASE)
    return bool(uses) and sum(not use.islower() for use in uses) >= _CONCENTRATED * len(uses)


def _is_determined(words: list[_Word], at: int) -> bool:
    return at > 0 and words[at - 1].text in DETERMINERS


def _modifiers(leftwards: list[_Word]) -> list[_Word]:
    """The words before the noun, nearest first: back to a determiner, or else while they could be a name."""
    run: list[_Word] = []
    for word in leftwards:
        if word.text in DETERMINERS:
            return run
        if word.text in STOP_WORDS - NAME_LINKS or word.text == "of":
            break
        run.append(word)
    return _while_naming(run)


def _parties(rightwards: list[_Word]) -> list[_Word]:
    """The words after it: "between Acme and Borel", or a number."""
    if rightwards and rightwards[0].text in PARTY_LINKS:
        return _while_naming(rightwards[1:])
    return [word for word in rightwards[:1] if word.called and word.is_capitalised]


def _while_naming(words: list[_Word]) -> list[_Word]:
    ends = (at for at, word in enumerate(words) if not word.could_name and word.text not in NAME_LINKS)
    return words[: next(ends, len(words))]


def _best(lookup: Lookup, naming: list[_Word], kind: _Word, words: list[_Word]) -> set[int]:
    """A word tells as much about a file as it is rare among the files that have it as prominently."""
    candidates = set().union(*(word.carded for word in naming)) if naming else kind.called
    evidence: Counter[int] = Counter()
    for word in (*naming, kind):
        counted: set[int] = set()
        for files in (word.called, word.carded, word.held):
            for file_id in (files & candidates) - counted:
                evidence[file_id] += math.log((lookup.index.catalogue.file_count + 1) / len(files))  # type: ignore[assignment]
            counted |= files
    best = max(evidence.values(), default=0)
    tied = {file_id for file_id, nats in evidence.items() if nats >= best - _TIE}
    # In a small folder no word tells much, so of those the files that lack a word are dropped too.
    matched = {file_id: sum(file_id in word.carded for word in (*naming, kind)) for file_id in tied}
    return _narrowed({file_id for file_id in tied if matched[file_id] == max(matched.values())}, words)


def _narrowed(files: set[int], words: list[_Word]) -> set[int]:
    """Those with a year of the question in their name, if any have."""
    return {f for word in words if _YEAR.fullmatch(word.text) for f in word.called & files} or files


def _is_theirs(lookup: Lookup, naming: list[_Word], passages: set[int]) -> bool:
    """Whether one of the words, or two in a row, all but belongs to these passages."""
    names = [word.text for word in naming] + [f"{a.text} {b.text}" for a, b in pairwise(naming)]
    mentions = (lookup.fulltext.matching(phrase(name)) for name in names)
    return any(found and len(found & passages) >= _CONCENTRATED * len(found) for found in mentions)


def _stretch(words: list[_Word], chosen: set[int], start: int | None = None) -> tuple[Span, ...]:
    """From the first to the last of these words that name the chosen files."""
    naming = [word for word in words if word.carded & chosen or word.is_capitalised or word.text == "s"]
    return ((start or naming[0].span[0], naming[-1].span[1]),) if naming else ()
