"""Shows a run's events, as they happen or from its trace."""

from rich.console import Console
from rich.text import Text

from realm_cli.cli.common import styled
from realm_cli.cli.places import one_line, place_text
from realm_cli.reasoning.events import (
    Answer,
    Citation,
    Concluded,
    Event,
    Notice,
    Retrieved,
    Started,
    Step,
    Wrote,
)

_PREVIEW = 160  # characters of a passage, in the brief view
_INDENT = "    "


class RunView:
    """With `detailed`, everything that the trace holds; otherwise what is worth watching."""

    def __init__(self, out: Console, *, detailed: bool = False) -> None:
        self._out = out
        self._detailed = detailed
        self._paused = self._has_looked = False

    def show(self, event: Event) -> None:
        match event:
            case Step():
                self._step(event)
            case Retrieved():
                self._retrieved(event)
            case Concluded() if self._detailed:
                signals = f" ({_listed(event.signals)})" if event.signals else ""
                self._out.print(styled(f"Final read: {event.guess}"))
                self._aside(f"{event.reason}{signals} · {_cost(event.tokens, event.seconds)}")
            case Notice():
                self._out.print(styled(event.message, "yellow"))
            case Answer():
                self._answer(event)

    def _step(self, step: Step) -> None:
        self._paused = step.paused
        self._out.print(
            styled(f"  {'⏸' if step.paused else '·'} {step.text}", "bold yellow" if step.paused else "")
        )
        if self._detailed:
            verdict = "paused" if step.paused else "went on"
            self._aside(f"{verdict}: {step.decision} · {_cost(step.tokens, step.seconds)}")
        elif step.paused:
            self._aside(f"paused: {step.decision.partition(';')[0]}", "yellow")
        if step.uncertainty is not None and (self._detailed or step.paused):
            self._aside(f"uncertainty {step.uncertainty:.2f} ({_listed(step.signals)})")
        if step.query:
            self._aside(f"search: {step.query}", "yellow")

    def _retrieved(self, event: Retrieved) -> None:
        if not self._has_looked:
            self._out.print(styled("First look", "bold"))
        self._has_looked = True
        for citation in event.kept:
            self._out.print(styled(f"{_INDENT}+ ", "green") + place_text(citation))
            if self._detailed or self._paused:
                self._aside(f"  {one_line(citation.quote, None if self._detailed else _PREVIEW)}")
        if not event.kept:
            self._aside("nothing new found")
        if self._detailed:
            for citation in event.dropped:
                self._out.print(styled(f"{_INDENT}- dropped ", "dim") + place_text(citation))
            self._aside(f"evidence of {_cost(event.tokens, event.seconds)}")

    def _answer(self, answer: Answer) -> None:
        self._out.print()
        if answer.status == "answered":
            self._out.print(styled(answer.answer, "bold green"))
            self.show_sources(answer.citations, "Sources" if answer.citations else "No source backs this.")
        elif answer.status == "not_found":
            self._out.print(styled("Not found: the documents do not back an answer.", "bold"))
            self.show_sources(answer.closest, "Closest passages" if answer.closest else "", _PREVIEW)
        else:
            self._out.print(styled("Interrupted before an answer.", "bold"))
        if self._detailed and answer.prefetch_hit_rate is not None:
            self._out.print(
                styled(f"\nPrefetch had {answer.prefetch_hit_rate:.0%} of the entities ready.", "dim")
            )
        facts = [
            f"model {answer.model}",
            f"{answer.retrievals} retrieval{'s' * (answer.retrievals != 1)}",
            _cost(answer.tokens, answer.seconds),
            *([f"trace {answer.trace_id}"] if answer.trace_id else []),
        ]
        self._out.print(styled("\n" + " · ".join(facts), "dim"))

    def show_sources(self, citations: list[Citation], title: str, width: int | None = None) -> None:
        if title:
            self._out.print(styled(f"\n{title}", "bold"))
        for number, citation in enumerate(citations, 1):
            self._out.print(styled(f"[{number}] ") + place_text(citation))
            self._out.print(styled(f'{_INDENT}"{one_line(citation.quote, width)}"'))

    def _aside(self, text: str, style: str = "dim") -> None:
        self._out.print(styled(_INDENT + text, style))


class LiveView(RunView):
    """On a terminal, the step under way streams below the finished ones, and is redrawn once it is judged."""

    def __init__(self, out: Console) -> None:
        from rich.live import Live

        super().__init__(out)
        self._draft = ""
        self._live = Live(console=out, transient=True, auto_refresh=False, redirect_stdout=False)

    def show(self, event: Event) -> None:
        self._draft = self._draft + event.text if isinstance(event, Wrote) else ""
        if self._out.is_terminal:
            if isinstance(event, Started):
                self._live.start()
            self._live.update(self._pending(event), refresh=True)
        super().show(event)

    def close(self) -> None:
        self._live.stop()

    def _pending(self, event: Event) -> Text:
        if isinstance(event, Answer):
            return Text()
        waiting = "reading…" if isinstance(event, Retrieved) else "…"
        return styled(f"  · {self._draft.strip()}▌") if self._draft.strip() else styled(f"  {waiting}", "dim")


def _listed(signals: dict[str, float]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in signals.items())


def _cost(tokens: int, seconds: float) -> str:
    return f"{tokens:,} tokens · {seconds:.1f} s"
