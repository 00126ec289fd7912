"""Picks the hard and the easy questions, and freezes their ids in hard_and_easy.json.

Without --server it only finds the candidates, and counts them. With it, a candidate is kept if that model
answers it rightly from its labelled passages alone, since some labels are unsound. All are asked at once.
The replies are in benchmarks/work/candidates/.
"""

import json
from collections import defaultdict
from multiprocessing.pool import ThreadPool
from pathlib import Path

from corpora import WORK, data_parser
from hard_candidates import Picker, in_turn, is_real
from labelled import LEVELS, LISTS, Labelled
from report import row
from sets import question_set

from realm_cli.config import Settings
from realm_cli.evaluation.rows import Outcome
from realm_cli.models.servers.connect import connect
from realm_cli.reasoning.protocol import read_reply, split_answer, without_marks
from realm_cli.reasoning.writing import probe

# The most candidates from each set, hard and easy. Real folders run out of hard ones first.
CANDIDATES = {
    "dev": {
        "filings-dev": (14, 4),
        "contracts-dev": (6, 7),
        "everyday-dev": (4, 7),
        "postgres-dev": (10, 8),
        "musique-dev": (16, 11),
        "2wiki-dev": (12, 11),
    },
    "train": {
        "contracts-train": (10, 8),
        "everyday-train": (8, 8),
        "postgres-train": (12, 9),
        "musique-train": (20, 10),
    },
}
KEPT = {"dev": 40, "train": 30}  # of each level

_RULES = (
    "Answer from the passages alone, never from memory. The first line is the direct answer alone: the name, "
    "figure or short list, Yes or No, or one sentence for an open question. Then give the reasons and "
    "conditions, with their figures, in under 60 words. If the passages lack a fact that the answer needs, "
    "reply NOT FOUND."
)
_REPLY_TOKENS = 400

Candidate = tuple[Labelled, dict]


def find_candidates(data: Path, split: str) -> list[Candidate]:
    candidates = []
    for name, most in CANDIDATES[split].items():
        picker = Picker(question_set(data, name))
        found = list(picker.candidates(dict(zip(LEVELS, most, strict=True))))
        levels = [examined["level"] for _, examined in found]
        row(name, picker.looked_at, *map(levels.count, LEVELS))
        candidates += found
    return candidates


def verify(server: str, case: Labelled, examined: dict) -> dict:
    model = connect(Settings(server=server))
    model.start(model.chat.request(_RULES, (), f"{examined['passages']}Question: {case.question.text}"))
    written = probe(model, [model.chat.reply()], _REPLY_TOKENS)
    reply = read_reply(written)
    answer, detail = split_answer(without_marks(reply.text))
    outcome = Outcome("not_found" if reply.is_not_found else "answered", answer, [], 0, 0, 0.0, detail)
    return {
        "key": case.key,
        "level": examined["level"],
        "is_sound": case.is_right(outcome),
        "question": case.question.text,
        "answers": case.question.answers,
        "reply": written,
    }


def mixed(keys: list[str], most: int) -> list[str]:
    """The sets take turns, so that the first few are a fair sample. At least half are from real documents."""
    by_set = defaultdict(list)
    for key in keys:
        by_set[key.split()[0]].append(key)
    real = in_turn([own for name, own in by_set.items() if is_real(name)])
    others = in_turn([own for name, own in by_set.items() if not is_real(name)])
    return in_turn([real, others[: len(real)]])[:most]


def freeze(split: str, verdicts: list[dict]) -> None:
    lines = "".join(json.dumps(verdict) + "\n" for verdict in verdicts)
    (WORK / "candidates" / f"replies-{split}.jsonl").write_text(lines, encoding="utf-8")
    lists = json.loads(LISTS.read_bytes()) if LISTS.exists() else {}
    lists[split] = {}
    for level in LEVELS:
        own = [verdict for verdict in verdicts if verdict["level"] == level]
        sound = [verdict["key"] for verdict in own if verdict["is_sound"]]
        lists[split][level] = kept = mixed(sound, KEPT[split])
        row(
            f"{split}, {level}",
            len(own),
            len(sound),
            f"{len(kept)} of {KEPT[split]}",
            sum(map(is_real, kept)),
        )
    LISTS.write_text(json.dumps(lists, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", action="append", choices=CANDIDATES, help="default: both")
    parser.add_argument("--server", help="of the model that answers from the labelled passages")
    options = parser.parse_args()
    row("Set", "Looked at", "Hard", "Easy")
    found = {split: find_candidates(options.data, split) for split in options.split or CANDIDATES}
    if not options.server:
        return
    row("List", "Candidates", "Answered rightly", "Kept", "From real documents")
    with ThreadPool(sum(map(len, found.values()))) as pool:
        asked = {
            split: [pool.apply_async(verify, (options.server, *candidate)) for candidate in candidates]
            for split, candidates in found.items()
        }
        for split, replies in asked.items():
            freeze(split, [reply.get() for reply in replies])


if __name__ == "__main__":
    main()
