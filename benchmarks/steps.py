"""Fits a classifier that cuts a thought into steps, and scores it against two rules on held-back thoughts.

DATA holds reasoning-traces.jsonl.gz; step_boundaries.json holds the model-labelled boundaries.
The threshold and the look-ahead are chosen by cross-validation within the thoughts for fitting.
"""

import gzip
import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from corpora import data_parser

from realm_cli.reasoning.steps.boundaries import ends_step
from realm_cli.text.folding import UNSPACED
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.words import share_held, stems

LABELS = Path(__file__).with_name("step_boundaries.json")
LOOK_AHEADS = (0, 1, 2, 3)
WORTH_A_WORD = 0.01  # the gain in F1 that pays for reading one more word ahead
THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
PENALTY = 1.0
FOLDS = 6
RESAMPLES = 2000
# Roughly a tokenizer's pieces; it counts too few where a rare word would be split.
TOKEN = re.compile(r" ?[^\W\d]+|\d| ?[^\w\s]+\n*|\s*\n+|\s")
LONG_STEP = 100  # words after which any sentence end will do, as the markers are only English
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
# Wherever a sentence may end. The group is the white space after it.
GAP = re.compile(r"""(?:[.!?…।؟]["'”’»)\]*_]*+(?=\s)|[。！？｡]++[」』”’）]*+|(?<=\S)(?=[ \t\r]*\n))(\s*+)""")
OPENINGS = {
    "opens_next_goal": r"now|next|first|second|third|finally|starting|moving",
    "opens_other_way": r"another|alternatively",
    "opens_doubt": r"wait|hold|hmm|actually",
    "opens_contrast": r"but|however",
    "opens_check": r"(?:but )?(?:wait|hold)\b(?! no)|let|to|looking|checking",
    "opens_conclusion": r"so|therefore|thus|hence|putting",
    "opens_recall": r"from|i (?:remember|recall|think|believe)",
    "opens_elaboration": r"for|specifically|because|since|which|or|and|yes|no|oh|if|maybe|perhaps",
    "opens_reference": r"he|she|it|they|his|her|its|their|that|this|these|those",
    "opens_item": r"\d+$",
}
SENTENCES = {
    "after_question": r"[?？]\W*$",
    "after_plan": r"\b(?:let me|let['’]s|need to|i should)\b",
    "after_conclusion": r"^(?:so|therefore|thus|hence|yes)\b",
    "after_doubt": r"\b(?:not (?:\w+ )?(?:sure|certain)|without|can['’]t)\b",
    "after_turn": r"^(?:now|next|first|another|alternatively|wait|but wait)\b",
}

Cutter = Callable[[str], int | None]  # the length of a text's first step, if it ends


@dataclass(frozen=True)
class Thought:
    text: str
    step_starts: list[int]


@dataclass(frozen=True)
class SentenceEnd:
    step: str  # up to the cut: line breaks stay with it, and a space goes with the word after
    ahead: str  # the first words of the next sentence

    def may_end_step(self) -> bool:
        if self.step.rstrip().endswith((":", "：")):
            return False
        # "Next" stands for the sentence that follows when none of it is read.
        spans = sentence_spans(self.step + (self.ahead.rstrip() or " Next"))
        return any(end == len(self.step.rstrip()) for _, end in spans[:-1])

    def features(self) -> dict[str, float]:
        spans = sentence_spans(self.step)
        earlier, last = self.step[: spans[-1][0]], self.step[spans[-1][0] :].lower()
        opening = " ".join(WORD.findall(self.ahead)).lower()
        return {
            "bias": 1.0,
            "paragraph": self.step.count("\n", spans[-1][1]) > 1,
            "length": math.log((count_words(self.step) + 1) / 50),
            "one_sentence": len(spans) == 1,
            "sentence_length": math.log((count_words(last) + 1) / 15),
            "topic_kept": share_held(stems(last), stems(earlier)),
            "topic_kept_ahead": share_held(stems(opening), stems(self.step)),
            **{name: bool(re.match(rf"(?:{words})\b", opening)) for name, words in OPENINGS.items()},
            **{name: bool(re.search(pattern, last)) for name, pattern in SENTENCES.items()},
        }


@dataclass(frozen=True)
class StepClassifier:
    look_ahead: int  # words of the next sentence
    weights: dict[str, float]  # the threshold is folded into the bias

    def first_step(self, text: str) -> int | None:
        for end in sentence_ends(text, self.look_ahead):
            features = end.features()
            logit = sum(weight * features[name] for name, weight in self.weights.items())
            if logit > 0 or count_words(end.step) >= LONG_STEP:
                return len(end.step)
        return None


def sentence_ends(text: str, look_ahead: int) -> Iterator[SentenceEnd]:
    """Each with no more of the text than a stream would have shown by then."""
    for gap in GAP.finditer(text):
        cut = gap.start(1) + gap[1].rfind("\n") + 1
        words = islice(WORD.finditer(text, gap.end()), look_ahead)
        reach = max((word.end() for word in words), default=gap.end())
        if reach < len(text) and (end := SentenceEnd(text[:cut], text[cut:reach])).may_end_step():
            yield end


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def load(data: Path, split: str) -> list[Thought]:
    with gzip.open(data / "reasoning-traces.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["thinking"] for line in lines]
    return [
        Thought(texts[row["trace"]][: row["read_to"]], row["step_starts"])
        for row in json.loads(LABELS.read_text(encoding="utf-8"))["traces"]
        if row["split"] == split
    ]


def by_paragraph(text: str) -> int | None:
    return gap.end() if (gap := re.search(r"\S\s*\n\n", text)) else None


def by_shipped_rule(text: str) -> int | None:
    ends = (token.end() for token in TOKEN.finditer(text))
    return next((end for count, end in enumerate(ends, 1) if ends_step(text[:end], count)), None)


def step_starts(cutter: Cutter, text: str) -> list[int]:
    """As on a stream: each step is measured from the cutter's own last cut, right or wrong."""
    starts, cut = [], 0
    while (length := cutter(text[cut:])) and (rest := text[cut + length :].lstrip()):
        cut += length
        starts.append(len(text) - len(rest))
    return starts


def tally(cutter: Cutter, thoughts: Sequence[Thought]) -> np.ndarray:
    """For each thought: cuts that match a label, cuts, labels."""
    pairs = [(set(step_starts(cutter, t.text)), set(t.step_starts)) for t in thoughts]
    return np.array([(len(cuts & labels), len(cuts), len(labels)) for cuts, labels in pairs])


def scores(tallies: np.ndarray) -> np.ndarray:
    """Precision, recall and F1, pooled over the thoughts."""
    right, cuts, labels = tallies.sum(axis=-2).T
    return np.array([right / cuts, right / labels, 2 * right / (cuts + labels)])


def fit_weights(thoughts: Sequence[Thought], look_ahead: int, without: tuple[str, ...]) -> dict[str, float]:
    rows, labels = [], []
    for thought in thoughts:
        for start, stop in pairwise([0, *thought.step_starts, len(thought.text)]):
            length = len(thought.text[start:stop].rstrip())
            for end in sentence_ends(thought.text[start:], look_ahead):
                if len(end.step.rstrip()) <= length:
                    rows.append(end.features())
                    labels.append(len(end.step.rstrip()) == length)
    names = [name for name in rows[0] if not name.startswith(without)]
    x, y = np.array([[row[name] for name in names] for row in rows]), np.array(labels)
    penalty, weights = np.diag([PENALTY * (name != "bias") for name in names]), np.zeros(len(names))
    for _ in range(12):  # Newton's method
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve((x.T * p * (1 - p)) @ x + penalty, x.T @ (p - y) + penalty @ weights)
    return dict(zip(names, weights.tolist(), strict=True))


def at_threshold(weights: dict[str, float], look_ahead: int, threshold: float) -> StepClassifier:
    bias = weights["bias"] - math.log(threshold / (1 - threshold))
    return StepClassifier(look_ahead, weights | {"bias": bias})


def fit(
    thoughts: Sequence[Thought], look_ahead: int, without: tuple[str, ...] = ()
) -> tuple[StepClassifier, float]:
    """The classifier at its best threshold, and its cross-validated F1."""
    tallies: dict[float, list[np.ndarray]] = {threshold: [] for threshold in THRESHOLDS}
    for fold in range(FOLDS):
        weights = fit_weights([t for n, t in enumerate(thoughts) if n % FOLDS != fold], look_ahead, without)
        for threshold in THRESHOLDS:
            cutter = at_threshold(weights, look_ahead, threshold).first_step
            tallies[threshold].append(tally(cutter, thoughts[fold::FOLDS]))
    f1, threshold = max((scores(np.vstack(folds))[2], threshold) for threshold, folds in tallies.items())
    return at_threshold(fit_weights(thoughts, look_ahead, without), look_ahead, threshold), f1


def with_interval(value: float, resampled: np.ndarray) -> str:
    low, high = 100 * np.percentile(resampled, [2.5, 97.5])
    return f"{100 * value:.1f} ({low:.0f} to {high:.0f})"


def report(cutters: dict[str, Cutter], thoughts: Sequence[Thought]) -> None:
    draws = np.random.default_rng(0).integers(len(thoughts), size=(RESAMPLES, len(thoughts)))
    tallies = {name: tally(cutter, thoughts) for name, cutter in cutters.items()}
    shipped = tallies["shipped rule"]
    tokens = sum(len(TOKEN.findall(thought.text)) for thought in thoughts)
    labels = sum(len(thought.step_starts) for thought in thoughts)
    print(f"\n{len(thoughts)} held-back thoughts, {labels} boundaries; 95% intervals over thoughts")
    print(f"A labelled step has about {tokens / (labels + len(thoughts)):.0f} tokens.\n")
    print(f"| Method | Precision | Recall | F1 | F1 over the shipped rule | Tokens a step |\n{'|---' * 6}|")
    for name, counts in tallies.items():
        whole, resampled = scores(counts), scores(counts[draws])
        lead = whole[2] - scores(shipped)[2], resampled[2] - scores(shipped[draws])[2]
        cells = " | ".join(map(with_interval, whole, resampled))
        length = tokens / (counts[:, 1].sum() + len(thoughts))
        print(f"| {name} | {cells} | {with_interval(*lead)} | {length:.0f} |")


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    thoughts = load(data, "fit")
    fitted = {words: fit(thoughts, words) for words in LOOK_AHEADS}
    for words, (_, f1) in fitted.items():
        print(f"look-ahead {words}: cross-validated F1 {100 * f1:.1f}")
    best = max(fitted, key=lambda words: fitted[words][1] - WORTH_A_WORD * words)
    cutters: dict[str, Cutter] = {"paragraphs": by_paragraph, "shipped rule": by_shipped_rule}
    cutters |= {f"look-ahead {words}": classifier.first_step for words, (classifier, _) in fitted.items()}
    cutters[f"look-ahead {best}, no topic shift"] = fit(thoughts, best, ("topic",))[0].first_step
    print(f"chosen: look-ahead {best}")
    report(cutters, load(data, "held-back"))


if __name__ == "__main__":
    main()
