"""DRAGIN (Su et al., 2024): search at an uncertain word that later ones lean on, for what it attended to."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from realm_cli.errors import RealmError
from realm_cli.models.language import Token
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.strategies.token_doubt import Doubt, reason, words_of
from realm_cli.text.words import content_words

_THRESHOLD = 1.0
_QUERY_WORDS = 8


def answer(run: Run) -> Iterator[Event]:
    return reason(run, _weigh, looks_first=False)


def _weigh(run: Run, tokens: list[Token], start: int) -> Doubt:
    rows = [token.attention for token in tokens[start:] if token.attention is not None]
    if len(rows) < len(tokens) - start:
        raise RealmError(f"llama.cpp shows no attention for {run.model.name}.", "Choose another strategy.")
    drawn = np.array(
        [max((row[start + at] for row in rows[at + 1 :]), default=0.0) for at in range(len(rows))]
    )
    drawn /= drawn.mean() or 1.0  # most attention goes to the prompt's first token, so only shares compare
    needs = {
        at: tokens[at].entropy * float(drawn[at - start])
        for word in words_of(tokens, start)
        if content_words(word.text)
        for at in word.tokens
    }
    signals = {"information_need": round(max(needs.values(), default=0.0), 3)}
    if (trigger := next((at for at, need in needs.items() if need > _THRESHOLD), None)) is None:
        return Doubt(signals, "no word was both uncertain and attended to")
    query = _attended_words(run, tokens[:trigger], start, rows[trigger - start])
    return Doubt(signals, f"“{tokens[trigger].text.strip()}” was uncertain and attended to", query)


def _attended_words(run: Run, before: list[Token], start: int, attention: np.ndarray) -> str:
    """Those of the question and the steps, in their order."""
    own = [
        run.text,
        *(step.text for step in run.meter.steps if not step.paused),
        "".join(t.text for t in before[start:]),
    ]
    candidates = list(dict.fromkeys(content_words(" ".join(own))))
    paid: Counter[str] = Counter()
    for word in words_of(before):
        paid.update({text: float(attention[word.tokens].sum()) for text in content_words(word.text)})
    best = sorted(candidates, key=lambda text: -paid[text])[:_QUERY_WORDS]
    return " ".join(text for text in candidates if text in best) or run.text
