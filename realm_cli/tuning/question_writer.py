"""Has the model write questions, with their answers, from the indexed folder itself.

A two-hop question is put together in code from two things that a small model can write: a question about
the bridge, from the file that is about it, and a description of the bridge, from the file that mentions it.
"""

import hashlib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from realm_cli.errors import ModelError
from realm_cli.evaluation.questions import Question
from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.prompts import defuse
from realm_cli.reasoning.writing import write_unseen
from realm_cli.retrieval.hops.leads import titles_of
from realm_cli.retrieval.search import Searcher
from realm_cli.store.fulltext import in_title, phrase
from realm_cli.store.index import StoredPassage
from realm_cli.text.folding import fold
from realm_cli.text.mentions import find_mentions
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import names_in, needs_no_source, terms
from realm_cli.text.words import content_words, holds_exactly, identifiers, share_held

_TRIES_IN_A_TURN = 3  # then the other kind has its turn, so that a kind that keeps failing stalls nothing
_SCANNED_IN_A_TRY = 20  # passages with nothing to ask, between two chances for the caller to stop
_MOST_HOLDERS = 60
_EXCERPT_CHARACTERS = 320
_FEWEST_WORDS = 4  # in a sentence worth asking about, without stop words
_QUESTION_TOKENS, _ANSWER_TOKENS, _DESCRIPTION_TOKENS = 40, 20, 24
_LONGEST_ANSWER = 6  # words
_GROUNDED = 0.6  # the share of a question's or a description's words that its source must hold
_SAME_QUESTION = 0.8

# One prompt serves both tasks, so that its start stays in the KV cache. The names are invented.
_INSTRUCTIONS = (
    "You write quiz questions from notes. A question asks for one fact and names its subject in full, as "
    "the reader has not seen the notes. An answer is a few words copied from the notes."
)
_EXAMPLES = (
    (
        "Odo Brell: A cellist. Odo taught in Pellwick until 1988.\nAsk about Odo Brell, for a name.",
        "Q: In which town did Odo Brell teach?\nA: Pellwick",
    ),
    (
        "Salt Orchard: A novel of 1962. Ilse Valdry wrote it in one winter.\nDescribe Ilse Valdry.",
        "Ilse Valdry is the author of Salt Orchard.",
    ),
    (
        "Quillon router: It drops idle links after 90 seconds. Logs are kept.\nAsk for a number.",
        "Q: After how long does the Quillon router drop idle links?\nA: 90 seconds",
    ),
    (
        "Tavin backups: Old copies are pruned, as set by keep_span.\nDescribe keep_span.",
        "keep_span is the setting that prunes old Tavin backups.",
    ),
    (
        "Limits: spool_cap (integer) Caps the print queue. It is 12 unless set.\n"
        "Ask about spool_cap, for a number.",
        "Q: What is the default value of spool_cap?\nA: 12",
    ),
)
_AMOUNT = re.compile(r"(?<![^\s(£$€])\d+(?!\d|\.\d)")  # not a part of a code, a version or a section number
_NAME_OF = re.compile(r"^(?:name of|term for) (?:the|an?) ")
_PRONOUN = re.compile(r"\b(?:he|him|she|they|them)\b")
_LEANS_ON_CONTEXT = re.compile(
    r"\b(?:this|these|those|above|aforementioned|mentioned|according to the"
    r"|the (?:given |provided |following )?(?:passage|excerpt|notes?|example|section)"
    r"|the (?:text|document|table|article)(?= (?:say|state|describe|list)|\W*$))\b"
    r"|^\w+(?: \w+)? (?:is|was|are|were|do|does|did|can) (?:he|she|it|they)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Bridge:
    name: str
    mention: str  # what the first passage says of it
    target: StoredPassage
    facts: str  # what the passage that is about it says


def write_questions(searcher: Searcher, model: LanguageModel, seed: int = 0) -> Iterator[Question | None]:
    """One-hop and two-hop questions by turns, and None for each failed try. A passage starts one of each."""
    writer = _Writer(searcher, model, seed)
    streams = [writer.questions(hops) for hops in (1, 2)]
    while streams:
        stream = streams.pop(0)
        for tries, question in enumerate(stream, 1):
            yield question
            if question or tries == _TRIES_IN_A_TURN:
                streams.append(stream)
                break


class _Writer:
    def __init__(self, searcher: Searcher, model: LanguageModel, seed: int) -> None:
        self._index, self._model, self._seed = searcher.index, model, seed
        self._asked: list[frozenset[str]] = []
        self._bridged: set[tuple[str, int]] = set()
        self._passage_ids: dict[str, int] = {}  # by a digest that outlasts indexing again; copies share it
        for file_id, _ in self._index.files():
            for stored in self._index.passages_of(file_id):
                digest = hashlib.sha256(stored.passage.titled_text.encode(errors="replace")).hexdigest()
                self._passage_ids.setdefault(digest[:16], stored.id)

    def questions(self, hops: int) -> Iterator[Question | None]:
        barren = 0
        for question_id, passage_id in self._shuffled(hops):
            rng = random.Random(f"{self._seed} {question_id}")
            for stored in self._index.passages([passage_id]):
                if hops == 1 and (excerpts := _excerpts(stored)):
                    yield self._one_hop(question_id, stored, rng.choice(excerpts))
                elif hops == 2 and (bridge := self._find_bridge(stored, rng)):
                    yield self._two_hop(question_id, stored, bridge)
                elif (barren := barren + 1) % _SCANNED_IN_A_TRY == 0:
                    yield None

    def _shuffled(self, hops: int) -> list[tuple[str, int]]:
        order = [(f"{hops}hop-{digest}", passage_id) for digest, passage_id in self._passage_ids.items()]
        return sorted(order, key=lambda entry: hashlib.sha256(f"{self._seed} {entry[0]}".encode()).digest())

    def _one_hop(self, question_id: str, stored: StoredPassage, excerpt: str) -> Question | None:
        if not (asked := self._ask(excerpt, "")) or not self._is_new(asked[0]):
            return None
        return Question(question_id, asked[0], (asked[1],), (stored.relative,))

    def _two_hop(self, question_id: str, stored: StoredPassage, bridge: _Bridge) -> Question | None:
        self._bridged.add((bridge.name, bridge.target.id))
        description = self._describe(bridge)
        if not description or not (asked := self._ask(bridge.facts, bridge.name)):
            return None
        question, answer = _substituted(asked[0], bridge, description), asked[1]
        if not question or holds_exactly(stored.passage.titled_text, answer):
            return None
        if (
            _gives_away(question, bridge.name)
            or needs_no_source(answer, question)
            or not self._is_new(question)
        ):
            return None
        return Question(question_id, question, (answer,), (stored.relative, bridge.target.relative))

    def _ask(self, excerpt: str, subject: str) -> tuple[str, str] | None:
        """A question that stands alone, and its answer in the excerpt's words."""
        # Left to choose, a model asks for purposes and causes, which have no short answer.
        kind = "number" if _AMOUNT.search(excerpt) else "name"
        request = f"{excerpt}\nAsk {f'about {subject}, ' if subject else ''}for a {kind}."
        question = self._reply(request, "Q:", _QUESTION_TOKENS)
        is_sound = (
            question.endswith(("?", "？", "؟"))
            and not _LEANS_ON_CONTEXT.search(question)
            and all(terms(name) <= terms(excerpt) for name in names_in(question))
            and len(terms(question) & terms(excerpt)) > 1
        )
        if not is_sound:
            return None
        answer = self._line("\nA:", _ANSWER_TOKENS).removesuffix(".").strip("\"'`* ")
        is_short = 0 < len(answer.split()) <= _LONGEST_ANSWER
        if not is_short or not holds_exactly(excerpt, answer) or needs_no_source(answer, question):
            return None
        return question, answer

    def _describe(self, bridge: _Bridge) -> str | None:
        """Words for the bridge that only the first passage can resolve."""
        request = f"{bridge.mention}\nDescribe {bridge.name}."
        description = self._reply(request, f"{bridge.name} is the", _DESCRIPTION_TOKENS).removesuffix(".")
        description = _NAME_OF.sub("", description)
        own = terms(description)
        is_sound = (
            len(own) > 1
            and not _PRONOUN.search(description)
            and not (_LEANS_ON_CONTEXT.search(description) or _gives_away(description, bridge.name))
            and share_held(own, terms(bridge.mention)) >= _GROUNDED
            and (own & terms(bridge.mention)) - terms(bridge.target.passage.titled_text)
        )
        return f"the {description}" if is_sound else None

    def _reply(self, request: str, lead: str, max_tokens: int) -> str:
        prompt = self._model.chat.prompt(_INSTRUCTIONS, _EXAMPLES, defuse(request))
        if self._model.count(*prompt, lead) + max_tokens >= self._model.context_size:
            return ""
        self._model.start(prompt)
        return self._line(defuse(lead), max_tokens)

    def _line(self, lead: str, max_tokens: int) -> str:
        """Empty if the model fails or runs on: half a line is of no use."""
        if self._model.count(lead) + max_tokens > self._model.room():
            return ""
        self._model.append(lead)
        try:
            written = write_unseen(self._model, max_tokens, self._model.sampling, ("\n",))
        except ModelError:
            return ""
        return "" if written.stop == "limit" else written.text.strip()

    def _is_new(self, question: str) -> bool:
        own = terms(question)
        if any(len(own & other) >= _SAME_QUESTION * len(own | other) for other in self._asked):
            return False
        self._asked.append(own)
        return True

    def _find_bridge(self, stored: StoredPassage, rng: random.Random) -> _Bridge | None:
        passage = stored.passage
        pages = dict.fromkeys(names_in(passage.text), "")
        pages |= {link.text: unquote(link.target.partition("#")[0]) for link in passage.links}
        sentences = _sentences(stored)
        for name in rng.sample(list(pages), len(pages)):
            if not terms(name) or holds_exactly(passage.heading, name):
                continue
            mention = next((s for s in sentences if name in s and _is_prose(s)), None)
            about = self._passage_about(name, pages[name]) if mention else None
            if mention and about:
                target, facts = about
                if target.relative != stored.relative and (name, target.id) not in self._bridged:
                    return _Bridge(name, _titled(stored, mention), target, facts)
        return None

    def _passage_about(self, name: str, linked_page: str) -> tuple[StoredPassage, str] | None:
        """The one file that is titled by the name, or else opens a paragraph with it, and what it says."""
        with self._index.snapshot():
            fulltext = self._index.fulltext()
            holders = fulltext.matching(phrase(name))
            if is_common := len(holders) > _MOST_HOLDERS:
                holders = fulltext.matching(in_title(phrase(name)))
            found = self._index.passages(sorted(holders)[:_MOST_HOLDERS])
        if linked_page:
            found = [s for s in found if fold(s.path.stem) == fold(PurePosixPath(linked_page).stem)]
        starts = [(stored, 0) for stored in found if fold(name) in map(fold, titles_of(stored.passage))]
        if not starts and not is_common:
            opening = re.compile(rf"(?:\A|\n\n)[*_`]*{re.escape(name)}(?!\w)")
            starts = [(s, match.start()) for s in found if (match := opening.search(s.passage.text))]
        about = [
            (stored, _excerpt(stored, sentences))
            for stored, start in starts
            if any(map(_is_prose, sentences := _sentences(stored, start)))
        ]
        return about[0] if len({stored.file_id for stored, _ in about}) == 1 else None


def _substituted(question: str, bridge: _Bridge, description: str) -> str | None:
    """The question with the description in place of the bridge's name, if it has the name."""
    naming = rf"(\bthe )?[`\"]?(?<!\w){re.escape(bridge.name)}(?!\w)[`\"]?(?=( \w+)?)"
    if not (match := re.search(naming, question, re.IGNORECASE)):
        return None
    # In "the Quillon router" and "the spool_cap setting", the noun goes with the name.
    article, noun = match[1], match[2] or ""
    is_known_pair = holds_exactly(f"{bridge.mention} {bridge.facts}", bridge.name + noun)
    is_part = article and content_words(noun) and (is_known_pair or identifiers(bridge.name))
    return question[: match.start()] + description + question[match.end(2 if is_part else 0) :]


def _gives_away(question: str, name: str) -> bool:
    """Whether it holds the name, or a part such as a surname."""
    parts = {word for word in name.split() if word[0].isupper() and terms(word)}
    return holds_exactly(question, name) or bool(parts & set(re.findall(r"\w+", question)))


def _excerpts(stored: StoredPassage) -> list[str]:
    """Stretches that start with prose. Those with a name or a number first, as they have short answers."""
    sentences = _sentences(stored)
    starts = [at for at, sentence in enumerate(sentences) if _is_prose(sentence)]
    factual = [at for at in starts if any(not m.doubtful for m in find_mentions(sentences[at]))]
    return [_excerpt(stored, sentences[at:]) for at in factual or starts]


def _excerpt(stored: StoredPassage, sentences: list[str]) -> str:
    text = sentences[0][: 2 * _EXCERPT_CHARACTERS]
    for sentence in sentences[1:]:
        if len(text) + len(sentence) > _EXCERPT_CHARACTERS:
            break
        text += f" {sentence}"
    return _titled(stored, text)


def _titled(stored: StoredPassage, text: str) -> str:
    titles = ", ".join(titles_of(stored.passage))
    return f"{titles}: {text}" if titles else text


def _sentences(stored: StoredPassage, start: int = 0) -> list[str]:
    text = stored.passage.text[start:]
    return [" ".join(text[begin:end].split()) for begin, end in sentence_spans(text)]


def _is_prose(sentence: str) -> bool:
    """A statement or a table's row; not code, a label or a line of a table of contents."""
    is_statement = sentence.rstrip("\"'”)*").endswith((".", "。", "।")) or sentence.startswith("|")
    return is_statement and len(content_words(sentence)) >= _FEWEST_WORDS
