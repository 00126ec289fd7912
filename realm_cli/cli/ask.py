"""`realm ask`: answer a question, showing the steps and pauses as they happen."""

from contextlib import closing
from typing import Annotated, Any

import typer

from realm_cli.cli.common import (
    EXIT_NOTHING_FOUND,
    IndexOption,
    JsonOption,
    console,
    print_json,
    reported_errors,
)
from realm_cli.cli.each import EachOption, JobsOption, SheetOption, report_each
from realm_cli.cli.options import (
    DraftModelOption,
    EffortOption,
    HopMethodOption,
    HopsOption,
    MaxPausesOption,
    MaxThinkingOption,
    ModelOption,
    PathOption,
    ServerOption,
    SinceOption,
    StrategyOption,
    ThinkOption,
    ThresholdOption,
    TypeOption,
    UntilOption,
    VerboseOption,
)
from realm_cli.errors import RealmError


def ask(
    questions: Annotated[
        list[str], typer.Argument(metavar="QUESTION", help="The question, in quotes.", show_default=False)
    ],
    each: EachOption = False,
    sheet: SheetOption = None,
    jobs: JobsOption = None,
    effort: EffortOption = None,
    model: ModelOption = None,
    server: ServerOption = None,
    draft_model: DraftModelOption = None,
    strategy: StrategyOption = None,
    path: PathOption = None,
    file_type: TypeOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    hops: HopsOption = None,
    hop_method: HopMethodOption = None,
    threshold: ThresholdOption = None,
    max_pauses: MaxPausesOption = None,
    max_thinking: MaxThinkingOption = None,
    think: ThinkOption = None,
    verbose: VerboseOption = False,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer a question from the indexed documents, with its sources."""
    with reported_errors(as_json):
        if not each and len(questions) > 1:
            raise RealmError(
                "That is more than one question.", "Put it in quotes; only --each takes several."
            )
        if not each and (sheet or jobs is not None):
            raise RealmError("--csv and --jobs belong to --each.", "Add --each to ask every file.")
        from realm_cli.api import Realm
        from realm_cli.cli.reporter import TerminalReporter
        from realm_cli.cli.view import LiveView
        from realm_cli.reasoning.events import Answer, Notice, to_json

        with TerminalReporter() as reporter, closing(LiveView(console(), detailed=verbose)) as view:
            realm = Realm(
                index,
                reporter=reporter,
                effort=effort,
                model=model,
                server=server,
                draft_model=draft_model,
                strategy=strategy,
                hops=hops,
                hop_method=hop_method,
                threshold=threshold,
                max_pauses=max_pauses,
                max_thinking=max_thinking,
                think=think,
            )
            scope: dict[str, Any] = {
                "paths": path or (),
                "types": file_type or (),
                "since": since,
                "until": until,
            }
            if each:
                rows = realm.ask_each(
                    *questions, effort=effort or "quick", jobs=1 if jobs is None else jobs, **scope
                )
                with closing(rows):
                    raise typer.Exit(0 if report_each(rows, reporter, sheet, as_json) else EXIT_NOTHING_FOUND)
            events = realm.stream(questions[0], **scope)
            with closing(events):
                for event in events:
                    if not as_json:
                        view.show(event)
                    elif isinstance(event, Notice):
                        reporter.notice(event.message)
        assert isinstance(event, Answer)
        if as_json:
            print_json(to_json(event))
    if event.status == "not_found":
        raise typer.Exit(EXIT_NOTHING_FOUND)
