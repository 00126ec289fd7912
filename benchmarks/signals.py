"""How well each signal foretells missing evidence and a wrong step, on dev runs that never pause."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
from answers import Bench
from corpora import MULTI_HOP, data_parser
from realm_cli.learned.proxy import Proxy
from realm_cli.reasoning.pausing.policy import Decision, Policy, Signals, uncertainty_of
from realm_cli.tuning.labels import LabelledStep, label_steps
from report import row

from realm_cli.learned.fitted import Fitted
from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.pausing.confidence import ask_confidence
from realm_cli.reasoning.prompts import GUIDED_PROBE
from realm_cli.reasoning.writing import probe

WORKED = (
    "(Confidence is 95 if the evidence states the answer, as with Pellwick; 50 if it only suggests it; "
    "10 if the answer is a guess or about something else.) Confidence in that step: "
)
SCALE = "How well does the evidence back that step, from 1 (not at all) to 5 (it states it)? Rating: "
YES_OR_NO = "Does the evidence state that answer, yes or no? ->"
RISING = {"entity_entropy", "absent", "undescribed", "lookahead", "unread", "fitted", "unfitted"}


@dataclass
class Prober(Policy):
    """A policy that never pauses, and asks for confidence in each of the ways."""

    model: LanguageModel
    asks: bool
    answers: dict[int, Signals] = field(default_factory=dict)
    tokens: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def decide(self, signals: Signals, step: int) -> Decision:
        if self.asks and step not in self.answers:
            self.answers[step] = {}
            for name, way in WAYS.items():
                before, value = self.model.tokens_used, way(self.model)
                self.tokens[name].append(self.model.tokens_used - before)
                self.answers[step][name] = 0.5 if value is None else value
        return Decision(0.0, None, "measuring", borderline=self.asks)


def on_a_scale(model: LanguageModel) -> float | None:
    digit = re.search(r"[1-5]", probe(model, SCALE, 1, bool))
    return digit and (int(digit[0]) - 1) / 4


def yes_or_no(model: LanguageModel) -> float | None:
    return {"yes": 1.0, "no": 0.0}.get(probe(model, YES_OR_NO, 1, bool).strip().lower())


WAYS = {
    "0 to 100": lambda model: ask_confidence(model, GUIDED_PROBE),
    "worked examples": lambda model: ask_confidence(model, WORKED),
    "1 to 5": on_a_scale,
    "yes or no": yes_or_no,
}


def auroc(scores: np.ndarray, labels: np.ndarray) -> float:
    gaps = scores[labels, None] - scores[None, ~labels]
    return float((gaps > 0).mean() + (gaps == 0).mean() / 2)


def with_interval(scores: list[float], labels: list[bool], questions: list[int]) -> str:
    """Resampled by question, since its steps rise and fall together."""
    values, truth, lot = np.array(scores), np.array(labels), np.random.default_rng(0)
    groups = [np.flatnonzero(np.array(questions) == question) for question in set(questions)]
    draws = [
        np.concatenate([groups[at] for at in lot.integers(len(groups), size=len(groups))]) for _ in range(500)
    ]
    low, high = np.percentile(
        [auroc(values[draw], truth[draw]) for draw in draws if len(set(truth[draw])) > 1], [2.5, 97.5]
    )
    return f"{auroc(values, truth):.2f} [{low:.2f}, {high:.2f}]"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=60, help="questions from each set")
    parser.add_argument(
        "--probed", type=int, default=60, help="of those, how many get the signals that cost tokens"
    )
    options = parser.parse_args()
    steps: list[tuple[int, LabelledStep]] = []
    tokens, fit = defaultdict(list), Fitted.shipped()
    for at, (roller, question) in enumerate(Bench(options.data).questions[: options.limit * len(MULTI_HOP)]):
        prober = Prober(roller.model, at < options.probed * len(MULTI_HOP), tokens=tokens)
        rollout = roller.run(question, policy=prober, always_answer=True, without="confidence")
        answers = [*prober.answers.values(), *[{}] * len(rollout.answer.steps)]
        for step, asked in zip(label_steps(rollout, roller.searcher), answers, strict=False):
            # The two sums are taken as they are before any sampling.
            own = {name: value for name, value in step.signals.items() if name != "consistency"}
            own["proxy_confidence"] = Proxy.shipped().confidence(step.features)
            sums = {"fitted": uncertainty_of(own, fit), "unfitted": uncertainty_of(own, None)}
            steps.append((at, replace(step, signals=step.signals | own | asked | sums)))
    missing, wrong = np.mean([(step.missing, step.wrong) for _, step in steps], axis=0)
    print(f"{missing:.0%} of the steps lack evidence, and {wrong:.0%} are wrong.")
    row("Signal", "Steps", "Evidence is missing", "The step is wrong", "Tokens", "Commonest value's share")
    for name in dict.fromkeys(name for _, step in steps for name in step.signals):
        questions, have = zip(*((at, step) for at, step in steps if name in step.signals), strict=True)
        doubts = [step.signals[name] * (1 if name in RISING else -1) for step in have]
        cells = [
            with_interval(doubts, [getattr(s, label) for s in have], questions)
            for label in ("missing", "wrong")
        ]
        cost = f"{np.mean(tokens[name]):.0f}" if name in tokens else ""
        row(name, len(have), *cells, cost, f"{max(map(doubts.count, doubts)) / len(doubts):.0%}")


if __name__ == "__main__":
    main()
