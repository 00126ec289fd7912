"""Shows a run's events, as they happen or from its trace."""

from rich.console import Console
from rich.spinner import Spinner
from rich.text import Text

from realm_cli.cli.answer_view import QUOTE_WIDTH, show_answer
from realm_cli.cli.common import print_indented, styled
from realm_cli.cli.places import one_line, place_text
from realm_cli.reasoning.events import (
    Answer,
    Concluded,
    Event,
    Notice,
    Preview,
    Retrieved,
    Started,
    Step,
    Wrote,
)
from realm_cli.reasoning.protocol import REQUESTS

_HIGHLIGHT = "bold yellow"
_DOING = {
    "READ": "Reading on around a passage",
    "WHOLE": "Reading the whole document",
    "FILES": "Listing the files that mention: {}",
    "SQL": "Calculating: {}",
}


class RunView:
    """With `detailed`, everything that the trace holds; otherwise what is worth watching, in plain words.

    The answer goes to `out`, and the way there to `progress`, if that is given.
    """

    def __init__(self, out: Console, progress: Console | None = None, *, detailed: bool = False) -> None:
        self._out, self._progress = out, progress or out
        self._detailed = detailed
        self._paused = self._has_looked = self._has_computed = False

    def show(self, event: Event) -> None:
        match event:
            case Preview():
                self._preview(event)
            case Step():
                self._step(event)
            case Retrieved():
                self._retrieved(event)
            case Concluded():
                self._concluded(event)
            case Notice():
                self._progress.print(styled(event.message, "yellow" if event.is_warning else "dim"))
            case Answer():
                self._answer(event)

    def _preview(self, event: Preview) -> None:
        passage = styled(event.passage)
        passage.highlight_words([styled(event.telling.quote).plain], "bold cyan")
        self._progress.print(styled("Best match so far (not yet the answer)", "bold"))
        print_indented(self._progress, place_text(event.telling))
        print_indented(self._progress, passage)
        self._progress.print()

    def _step(self, step: Step) -> None:
        self._paused = step.paused
        self._has_computed = step.paused and not step.query
        if self._has_computed:
            self._line("  = ", f"Calculating: {step.text}", "yellow")
            self._aside(_as_sentence(step.decision), "yellow")
        elif step.paused:
            self._pause(step)
        elif self._detailed or not step.is_draft:
            self._line("  · ", step.text, "dim")
        elif step.uncertainty is None:
            self._line("  · ", "The check has doubts, so the model goes over its answer again.", "dim")
        if self._detailed:
            self._measures(step)

    def _pause(self, step: Step) -> None:
        if step.text.startswith(tuple(f"{kind}:" for kind in REQUESTS)):
            self._line("  ⏸ ", "The model asks for more.", _HIGHLIGHT)
        else:
            self._line("  ⏸ ", step.text, _HIGHLIGHT)
            self._aside(f"Paused, because {step.decision}.", "yellow")
        for request in (step.query or "").split("; "):
            kind, _, words = request.partition(": ")
            doing = _DOING[kind].format(words) if kind in _DOING else f"Searching for: {request}"
            self._aside(one_line(doing, None if self._detailed else QUOTE_WIDTH), "yellow")

    def _measures(self, step: Step) -> None:
        if step.is_draft and step.uncertainty is None:
            self._aside(f"This is a draft, and {step.decision}")
        elif step.decision and not step.paused:
            self._aside(f"No pause: {step.decision}.")
        signals = step.signals | ({} if step.uncertainty is None else {"uncertainty": step.uncertainty})
        self._aside(_measured(signals, step.tokens, step.seconds))

    def _retrieved(self, event: Retrieved) -> None:
        if not self._has_looked:
            self._progress.print(styled("First look", "bold"))
        self._has_looked = True
        if self._has_computed and not self._detailed:  # its rows come with the answer
            return
        for citation in event.kept:
            print_indented(self._progress, place_text(citation), "    + ")
            if self._detailed or self._paused:
                self._line(" " * 6, one_line(citation.quote, None if self._detailed else QUOTE_WIDTH), "dim")
        if not event.kept:
            self._aside("Nothing new was found.")
        if self._detailed:
            for citation in event.dropped:
                remark = styled("  (found, but not given to the model)", "dim")
                print_indented(self._progress, place_text(citation) + remark, "    - ")
            self._aside(_measured({}, event.tokens, event.seconds))

    def _concluded(self, event: Concluded) -> None:
        if event.backed or not event.guess:
            for sentence in event.withdrawn:
                self._line("  ", f"Withdrawn: {sentence}", "yellow")
        else:  # the guess holds every sentence that failed
            self._line("  ", f"Withdrawn, because {event.reason}.", "yellow")
            self._line("  ", f"The model's guess, unverified: {event.guess}", "dim")
        if self._detailed:
            self._line("  ", f"The check: {event.reason}.", "dim")
            self._aside(_measured(event.signals, event.tokens, event.seconds))

    def _answer(self, answer: Answer) -> None:
        self._progress.print()
        show_answer(self._out, answer)
        self._progress.print()
        took = f"{answer.model} took {answer.seconds:.1f} seconds."
        if self._detailed:
            for line in [*_costs(answer), took]:
                self._line("", line, "dim")
        elif answer.trace_id:
            opening = " `realm open 1` goes to the first source." if answer.citations else ""
            self._line("", f"{took}{opening} `realm trace {answer.trace_id} --show-steps` shows how.", "dim")
        else:
            self._line("", took, "dim")

    def _aside(self, text: str, style: str = "dim") -> None:
        self._line("    ", text, style)

    def _line(self, lead: str, text: str, style: str) -> None:
        print_indented(self._progress, styled(text, style), lead)


class LiveView(RunView):
    """On a terminal, the step under way streams below the finished ones, and is redrawn once it is judged."""

    def __init__(self, out: Console, progress: Console, *, detailed: bool = False) -> None:
        from rich.live import Live

        super().__init__(out, progress, detailed=detailed)
        self._draft = ""
        self._live = Live(console=progress, transient=True, refresh_per_second=4, redirect_stdout=False)

    def show(self, event: Event) -> None:
        self._draft = self._draft + event.text if isinstance(event, Wrote) else ""
        if self._progress.is_terminal:
            self._live.update(self._pending(event), refresh=True)
            if isinstance(event, Started):
                self._live.start()
            elif isinstance(event, Answer):
                self._live.stop()
        super().show(event)

    def close(self) -> None:
        self._live.stop()

    def _pending(self, event: Event) -> Text | Spinner:
        draft = self._draft.replace("**", "").strip()
        if not draft:
            doing = {
                Started: "Searching",
                Preview: "Getting the model ready",
                Retrieved: "The model is reading",
            }
            return Spinner("dots", styled(doing.get(type(event), ""), "dim"), style="dim")
        if isinstance(event, Wrote) and event.is_answer:
            return styled("\nNot yet checked: ", "dim") + styled(f"{draft}▌")
        return styled(f"  · {draft}▌", "dim")


def _as_sentence(clause: str) -> str:
    return f"{clause if clause.startswith('realm') else clause[:1].upper() + clause[1:]}."


def _measured(signals: dict[str, float], tokens: int, seconds: float) -> str:
    named = [f"{name.replace('_', ' ')} {value:.2f}" for name, value in signals.items()]
    return " · ".join([*named, f"{tokens:,} tokens", f"{seconds:.1f} s"])


def _costs(answer: Answer) -> list[str]:
    uses = ", ".join(f"{use} {tokens:,}" for use, tokens in answer.token_uses.items())
    lines = [
        f"Searches: {answer.searches}. Times that the model was given passages: {answer.retrievals}.",
        f"It read or wrote {answer.tokens:,} tokens (words or parts of words){f': {uses}' if uses else ''}.",
    ]
    if answer.prefetch_hit_rate is not None:
        lines.append(f"{answer.prefetch_hit_rate:.0%} of the names in its steps had been looked up ahead.")
    return lines
