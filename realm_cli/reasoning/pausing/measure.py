"""All of a step's signals, each from 0 to 1."""

from realm_cli.learned.proxy import Proxy, proxy_features
from realm_cli.reasoning.checking.support import find_backing
from realm_cli.reasoning.pausing.confidence import ask_confidence
from realm_cli.reasoning.pausing.coverage import coverage_signals
from realm_cli.reasoning.pausing.entities import entity_signals
from realm_cli.reasoning.pausing.lookahead import lookahead
from realm_cli.reasoning.pausing.policy import Signals
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, Stepper


def measure(run: Run, stepper: Stepper, claim: Claim, *, may_pause: bool) -> Signals:
    """A step that cannot pause anyway is spared what costs tokens or a search."""
    signals: Signals = {}
    if run.measures("entity_entropy"):
        signals |= entity_signals(run, claim)
    if run.measures("support"):
        signals["support"] = find_backing(run, claim).support
    if run.measures("coverage"):
        signals |= coverage_signals(run)
    if run.measures("lookahead") and may_pause:
        signals["lookahead"] = lookahead(run, claim)
    if run.measures("confidence") and may_pause:
        signals = _confidence(run, stepper, claim, signals) | signals
    return {name: round(value, 3) for name, value in signals.items()}


def _confidence(run: Run, stepper: Stepper, claim: Claim, others: Signals) -> Signals:
    if run.asks_confidence:
        figure = ask_confidence(run.model, stepper.confidence_probe)
        run.confidence_record.add(figure, others.get("support", 1.0))
        return {} if figure is None else {"confidence": figure}
    proxy = (run.fitted and run.fitted.proxy) or Proxy.shipped()
    if proxy.embedder != run.searcher.embedder.name:
        return {}
    so_far = [*(step.signals for step in run.steps), others]
    return {"proxy_confidence": proxy.confidence(proxy_features(run.searcher.embedder, claim.text, so_far))}
