"""What `realm chat` does with each line: a question, or a command."""

from collections.abc import Sequence
from contextlib import closing

from realm_cli.api import Realm
from realm_cli.cli.common import console, print_error, styled
from realm_cli.cli.view import LiveView, RunView
from realm_cli.errors import RealmError
from realm_cli.reasoning.events import Answer, Event, Retrieved

COMMANDS = {
    "/sources": "all the evidence that the last answer was given",
    "/trace": "its steps, signals and costs",
    "/new": "forget the questions so far",
    "/help": "this list",
    "/quit": "leave; so does Ctrl-D. Ctrl-C stops an answer",
}


class Conversation:
    def __init__(
        self, realm: Realm, paths: Sequence[str], types: Sequence[str], *, verbose: bool = False
    ) -> None:
        self.is_over = False
        self._realm, self._paths, self._types = realm, paths, types
        self._out, self._verbose = console(), verbose
        self._earlier: list[tuple[str, str]] = []
        self._events: list[Event] = []

    def take(self, line: str) -> None:
        line = line.strip()
        try:
            if line.lower() in ("exit", "quit", "/exit"):
                self.is_over = True
            elif line[:1] == "/" and line[1:].isalpha():
                self._command(line.lower())
            elif line:
                self._ask(line)
        except RealmError as error:  # one bad question does not end the conversation
            print_error(error, as_json=False)

    def _ask(self, typed: str) -> None:
        question = self._realm.standalone(typed, self._earlier)
        if question.lower().rstrip("?").split() != typed.lower().rstrip("?").split():
            self._out.print(styled(f"Taken as: {question}", "dim"))
        self._events = []
        stream = self._realm.stream(question, paths=self._paths, types=self._types)
        with closing(LiveView(self._out, detailed=self._verbose)) as view, closing(stream):
            for event in stream:
                self._events.append(event)
                view.show(event)
        assert isinstance(event, Answer)
        self._earlier.append((question, f"{event.answer} {event.detail}".strip()))
        self._out.print()

    def _command(self, name: str) -> None:
        if name in ("/sources", "/trace") and not self._events:
            raise RealmError("Nothing has been asked yet.")
        view = RunView(self._out, detailed=True)
        match name:
            case "/sources":
                kept = [
                    cited for event in self._events if isinstance(event, Retrieved) for cited in event.kept
                ]
                view.show_sources(list(dict.fromkeys(kept)), "Evidence" if kept else "There was no evidence.")
            case "/trace":
                for event in self._events:
                    view.show(event)
            case "/new":
                self._earlier.clear()
                self._out.print("The next question stands alone.")
            case "/help":
                self._out.print("\n".join(f"{command:10}{meaning}" for command, meaning in COMMANDS.items()))
            case "/quit":
                self.is_over = True
            case _:
                raise RealmError(f"There is no command {name}.", f"Choose from {', '.join(COMMANDS)}.")
