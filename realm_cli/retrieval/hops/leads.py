"""Leads: what a passage newly mentions, and the passages that each mention points to."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import numpy as np

from realm_cli.documents.passage import HEADING_SEPARATOR, Link, Passage
from realm_cli.retrieval.hops.treehop import TreeHop
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.result import Hop, Result
from realm_cli.store.fulltext import all_of, any_of, in_title, near, opening_with, phrase
from realm_cli.store.index import StoredPassage
from realm_cli.text.folding import fold
from realm_cli.text.mentions import find_mentions
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.words import content_words, stems

_MOST_MENTIONS = 24
_TARGETS_PER_LEAD = 3
_TITLES_TRIED = 16
_MOST_HOLDERS = 300  # a thing that more passages mention points nowhere, unless one is titled by it
_MOST_COUNTED = 3000  # and one that titles more than these points nowhere at all
_MOST_TERMS = 4
_MOST_TERM_HOLDERS = 40
_PLAIN_PAIR = re.compile(r"\b(?=(([a-z]{3,})(?: [a-z]{3,})?)\b)")  # each word, alone and with the next
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$|^(?:\w{1,3}\.)+\s+")  # "Heat (1995 film)", "20.5. Settings"


@dataclass(frozen=True)
class Lead:
    hop: Hop
    holders: int  # how many passages mention it
    targets: list[int]  # passage ids, the likeliest first


def find_leads(lookup: Lookup, source: Result, treehop: TreeHop | None) -> list[Lead]:
    finder = _LeadFinder(lookup, source, set(lookup.words) - lookup.words_in(source.stored.id))
    leads = [*finder.links(), *finder.mentions(), *finder.titles(), *finder.terms()]
    if treehop:
        moved = treehop.advance(lookup, lookup.vector, source)
        leads.append(Lead(Hop(source, "treehop"), 1, lookup.nearest(moved, _TARGETS_PER_LEAD + 1)))
    return [lead for lead in leads if lead.targets]


def titles_of(passage: Passage) -> list[str]:
    """The document's title and the passage's own heading, without numbering or a qualifier in brackets."""
    headings = passage.heading.split(HEADING_SEPARATOR) if passage.heading else []
    return list(dict.fromkeys(_QUALIFIER.sub("", heading) for heading in headings[:1] + headings[-1:]))


@dataclass(frozen=True)
class _LeadFinder:
    lookup: Lookup
    source: Result
    missing: set[str]  # the query's words that the source lacks

    def links(self) -> Iterator[Lead]:
        for link in self.source.stored.passage.links[:_MOST_MENTIONS]:
            passages = self._linked_passages(link)
            anchor = fold(unquote(link.target.partition("#")[2]))
            names = {anchor, anchor.replace(" ", "-")}
            pointed = next((p for p in passages if names & set(map(fold, p.passage.anchors))), None)
            # The answer is where the link points or in the passage of that page that best fits the query.
            favoured = {passage.id for passage in ([pointed] if pointed else passages[:1])}
            targets = self._best({passage.id for passage in passages}, favoured, set())
            yield Lead(Hop(self.source, "link", link.text, link.offset), 1, targets)

    def mentions(self) -> Iterator[Lead]:
        asked, fulltext = stems(self.lookup.query), self.lookup.fulltext
        heading_length = len(self.source.titled_text) - len(self.source.text)
        fresh = [
            m for m in find_mentions(self.source.titled_text) if stems(m.text) - asked and len(m.text) > 2
        ]
        for mention in sorted(fresh, key=lambda mention: mention.doubtful)[:_MOST_MENTIONS]:
            words = mention.text.split()
            expression = phrase(mention.text)
            if mention.kind == "name" and len(words) > 1:  # people gain and lose middle names
                expression = f"({expression} OR {near(words[0], words[-1], max(len(words) - 2, 2))})"
            titled = fulltext.some_matching(in_title(expression), _MOST_COUNTED)
            holders = fulltext.some_matching(expression, _MOST_COUNTED)
            candidates = holders if len(holders) <= _MOST_HOLDERS else titled
            if not 0 < len(candidates) <= _MOST_COUNTED:
                continue
            opening = fulltext.matching(all_of(expression, opening_with(words[0])))
            hop = Hop(self.source, mention.kind, mention.text, max(mention.offset - heading_length, 0))
            yield Lead(hop, len(holders), self._best(candidates, titled, opening))

    def titles(self) -> Iterator[Lead]:
        """Titles and headings that the source spells out, in whatever case."""
        text, fulltext = fold(self.source.text), self.lookup.fulltext
        own = set(self.lookup.words) | set(content_words(self.source.stored.passage.heading))
        words = [word for word in dict.fromkeys(content_words(text)) if word not in own]
        titled = {word: fulltext.some_matching(in_title(phrase(word)), _MOST_HOLDERS) for word in words}
        telling = [word for word in words if 0 < len(titled[word]) <= _MOST_HOLDERS]
        ranked = fulltext.ranked(in_title(any_of(telling)), _TITLES_TRIED)
        for stored in self.lookup.index.passages([passage_id for passage_id, _ in ranked]):
            for title in titles_of(stored.passage):
                found = stems(title) and re.search(rf"\b{re.escape(fold(title))}\b", text)
                if found and stored.id != self.source.stored.id:
                    holders = fulltext.some_matching(phrase(title), _MOST_COUNTED)
                    yield Lead(Hop(self.source, "title", title, found.start()), len(holders), [stored.id])

    def terms(self) -> Iterator[Lead]:
        """Rare plain words ("the duty officer") of the sentence that best fits the query."""
        text, fulltext, asked = self.source.text, self.lookup.fulltext, stems(self.lookup.query)
        spans = sentence_spans(text)
        start, end = max(spans, key=lambda span: len(stems(text[span[0] : span[1]]) & asked), default=(0, 0))
        holders: dict[Hop, set[int]] = {}
        for match in _PLAIN_PAIR.finditer(text, start, end):
            for term in dict.fromkeys([match[1], match[2]]):
                is_new = len(stems(term) - asked) == len(term.split())
                found = fulltext.some_matching(phrase(term), _MOST_TERM_HOLDERS) if is_new else set()
                if 1 < len(found) <= _MOST_TERM_HOLDERS:
                    holders[Hop(self.source, "term", term, match.start())] = found
                    break
        for hop in sorted(holders, key=lambda hop: (" " not in hop.text, len(holders[hop])))[:_MOST_TERMS]:
            titled = fulltext.matching(in_title(phrase(hop.text)))
            yield Lead(hop, len(holders[hop]), self._best(holders[hop], titled, set()))

    def _best(self, candidates: set[int], titled: set[int], opening: set[int]) -> list[int]:
        ids = sorted(candidates - {self.source.stored.id})
        promise = np.array([0.6 * (at in titled) + 0.4 * (at in opening) for at in ids])
        passages = np.array(ids, dtype=np.int64)
        for word, weight in self.lookup.weights.items():
            promise += self.lookup.holds(word, passages) * weight * (2.5 if word in self.missing else 0.5)
        return passages[np.argsort(-promise, kind="stable")[:_TARGETS_PER_LEAD]].tolist()

    def _linked_passages(self, link: Link) -> list[StoredPassage]:
        index, here = self.lookup.index, self.source.path
        name = unquote(link.target.partition("#")[0].partition("?")[0])
        file_id = index.file_at(Path(os.path.normpath(here.parent / name)) if name else here)
        if file_id is None:  # a wiki link names a file anywhere in the folder, without its extension
            wanted = fold(PurePosixPath(name).name)
            named = index.passages(
                sorted(self.lookup.fulltext.matching(in_title(phrase(wanted))))[:_MOST_HOLDERS]
            )
            file_id = next((stored.file_id for stored in named if fold(stored.path.stem) == wanted), None)
        return [] if file_id is None else index.passages(sorted(self.lookup.passages_in([file_id])))
