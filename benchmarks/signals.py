"""How well confidence, entity entropy and both together tell that a supporting passage is out of view.

Each step of each run is one point. The runs are those of answers.py, so they cost nothing a second time.
"""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

import numpy as np
from answers import remembering, settings_of
from corpora import data_parser
from report import row
from sets import MODEL, question_set

from realm_cli.learned.fitted import fit_for
from realm_cli.reasoning.events import Event, Retrieved, Step

Point = tuple[dict[str, float], bool]  # a step's signals, and whether something was out of view


def points_of(events: Iterable[Event], sources: Iterable[str], pages: list[int]) -> Iterator[Point]:
    """Every source must be in view and, if the answer's pages are known, one of those."""
    names, in_view = {PurePath(source).name for source in sources}, set()
    for event in events:
        if isinstance(event, Retrieved):
            in_view |= {(cited.path.name, cited.page) for cited in event.kept if cited.path.name in names}
        elif isinstance(event, Step) and {"confidence", "entity_entropy"} <= event.signals.keys():
            has_page = not pages or any(page in pages for _, page in in_view)
            yield event.signals, not (has_page and names == {name for name, _ in in_view})


def auroc(scores: np.ndarray, is_missing: np.ndarray) -> float:
    high, low = scores[is_missing][:, None], scores[~is_missing][None, :]
    return float(((high > low) + 0.5 * (high == low)).mean())


def report(name: str, points: list[Point]) -> None:
    both = fit_for([], MODEL, "", "free").missing.chance
    is_missing = np.array([missing for _, missing in points], dtype=bool)
    columns = np.array([(-each["confidence"], each["entity_entropy"], both(each)) for each, _ in points]).T
    is_mixed = 0 < is_missing.sum() < len(points)
    row(
        name,
        len(points),
        is_missing.sum(),
        *(f"{auroc(each, is_missing):.2f}" for each in columns if is_mixed),
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument(
        "--set", action="append", help="repeat for several; default: musique-dev, contracts-dev"
    )
    parser.add_argument("--run", default="realm", help="as for answers.py")
    parser.add_argument("--limit", type=int, default=15, help="questions from each set")
    parser.add_argument("--model", default=MODEL)
    options = parser.parse_args()
    model, everything = remembering(options.model), []
    row("Set", "Steps", "Out of view", "Confidence", "Entity entropy", "Both")
    for name in options.set or ["musique-dev", "contracts-dev"]:
        asked, points = question_set(options.data, name), []
        realm = asked.realm(model=model, **settings_of(options.run))
        for question in filter(lambda each: each.answers, asked.questions[: options.limit]):
            paths = [question.path] if question.path else []
            events = realm.stream(question.text, paths=paths, keep_trace=False)
            points += points_of(events, question.sources, asked.rows[question.id].get("pages", []))
        report(name, points)
        everything += points
    report("all", everything)


if __name__ == "__main__":
    main()
