"""What the gold answers and sources say about each step of a rollout."""

from dataclasses import dataclass

from realm_cli.evaluation.metrics import normalize
from realm_cli.learned.proxy import proxy_features
from realm_cli.reasoning.events import Citation, Retrieved, Step
from realm_cli.reasoning.pausing.policy import Signals
from realm_cli.reasoning.prompts import ARROW
from realm_cli.retrieval.search import Searcher
from realm_cli.text.wording import is_stated, needs_no_source
from realm_cli.tuning.rollouts import RIGHT, Rollout


@dataclass(frozen=True)
class LabelledStep:
    signals: Signals
    features: dict[str, float]  # what the proxy reads
    missing: bool  # a supporting file was not in view; without sources, the answer was not
    wrong: bool  # the run ended wrong, and this step did not find a link between two supporting files


def label_steps(rollout: Rollout, searcher: Searcher) -> list[LabelledStep]:
    question, index = rollout.question, searcher.index
    file_ids = {file_id: relative for file_id, relative in index.files() if relative in question.sources}
    texts = [" ".join(s.passage.titled_text for s in index.passages_of(file_id)) for file_id in file_ids]
    in_view: list[Citation] = []
    labelled: list[LabelledStep] = []
    for event in rollout.events:
        if isinstance(event, Retrieved):
            in_view += event.kept
        elif isinstance(event, Step) and event.signals:
            if file_ids:
                seen = {file_ids.get(index.file_at(citation.path) or 0) for citation in in_view}
                missing = not seen >= set(file_ids.values())
            else:
                quoted = normalize(" ".join(citation.quote for citation in in_view))
                missing = not any(normalize(answer) in quoted for answer in question.answers or ())
            is_link = event is not rollout.answer.steps[-1] and _links(event, question.text, texts)
            so_far = [*(step.signals for step in labelled), event.signals]
            features = proxy_features(searcher.embedder, event.text, so_far)
            labelled.append(
                LabelledStep(event.signals, features, missing, rollout.f1 < RIGHT and not is_link)
            )
    return labelled


def _links(step: Step, question: str, texts: list[str]) -> bool:
    found = step.text.rpartition(ARROW)[2].strip()
    return (
        not needs_no_source(found, question) and sum(is_stated(found, question, text) for text in texts) > 1
    )
