"""Shows a run's events, as they happen or from its trace."""

from rich.console import Console
from rich.spinner import Spinner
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
_NAMED_FOR = ("confidence", "entity_entropy")  # the signals that the brief view shows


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
            case Concluded():
                self._concluded(event)
            case Notice():
                self._out.print(styled(event.message, "yellow" if event.is_warning else "dim"))
            case Answer():
                self._answer(event)

    def _step(self, step: Step) -> None:
        self._paused = step.paused
        mark, style = ("⏸", "bold yellow") if step.paused else ("·", "dim")
        self._out.print(styled(f"  {mark} {step.text}", style))
        if self._detailed:
            signals = {
                **step.signals,
                **({} if step.uncertainty is None else {"uncertainty": step.uncertainty}),
            }
            verdict = "paused" if step.paused else "went on"
            self._aside(f"{verdict}: {step.decision} · {_cost(step.tokens, step.seconds)}")
        else:
            signals = {
                name: step.signals[name] for name in _NAMED_FOR if step.paused and name in step.signals
            }
        if step.paused and not self._detailed:
            self._aside(f"Paused: {step.decision}.", "yellow")
        if signals:
            self._aside(_listed(signals))
        if step.query:
            self._aside(f"Searching for: {step.query}", "yellow")

    def _concluded(self, event: Concluded) -> None:
        for sentence in event.withdrawn:
            self._out.print(styled(f"  Withdrawn: {sentence}", "yellow"))
        if self._detailed:
            signals = f" ({_listed(event.signals)})" if event.signals else ""
            self._out.print(styled(f"Final read: {event.guess}"))
            self._aside(f"{event.reason}{signals} · {_cost(event.tokens, event.seconds)}")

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
            if answer.detail:
                self._out.print(styled(answer.detail))
            for caveat in answer.caveats:
                self._out.print(styled(caveat, "yellow"))
            self.show_sources(answer.citations, "Sources" if answer.citations else "No source backs this.")
        elif answer.status == "not_found":
            self._out.print(styled("Not found: the documents do not back an answer.", "bold"))
            if answer.guess:
                self._out.print(styled(f"The model's guess, unverified: {answer.guess}", "dim"))
            self.show_sources(answer.closest, "Closest passages" if answer.closest else "", _PREVIEW)
        else:
            self._out.print(styled("Interrupted before an answer.", "bold"))
        if self._detailed and answer.prefetch_hit_rate is not None:
            self._out.print(
                styled(f"\nPrefetch had {answer.prefetch_hit_rate:.0%} of the entities ready.", "dim")
            )
        if self._detailed and answer.token_uses:
            uses = ", ".join(f"{use} {tokens:,}" for use, tokens in answer.token_uses.items())
            self._out.print(styled(f"Tokens went on: {uses}.", "dim"))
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

    def __init__(self, out: Console, *, detailed: bool = False) -> None:
        from rich.live import Live

        super().__init__(out, detailed=detailed)
        self._draft = ""
        self._live = Live(console=out, transient=True, refresh_per_second=4, redirect_stdout=False)

    def show(self, event: Event) -> None:
        self._draft = self._draft + event.text if isinstance(event, Wrote) else ""
        if self._out.is_terminal:
            if isinstance(event, Started):
                self._live.start()
            self._live.update(self._pending(event), refresh=True)
        super().show(event)

    def close(self) -> None:
        self._live.stop()

    def _pending(self, event: Event) -> Text | Spinner:
        if isinstance(event, Answer):
            return Text()
        if not (draft := self._draft.replace("**", "").strip()):
            doing = f"reading {event.tokens:,} tokens" if isinstance(event, Retrieved) else ""
            return Spinner("dots", styled(doing, "dim"), style="dim")
        if isinstance(event, Wrote) and event.is_answer:
            return styled("\nNot yet checked: ", "dim") + styled(f"{draft}▌")
        return styled(f"  · {draft}▌", "dim")


def _listed(signals: dict[str, float]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in signals.items())


def _cost(tokens: int, seconds: float) -> str:
    return f"{tokens:,} tokens · {seconds:.1f} s"
