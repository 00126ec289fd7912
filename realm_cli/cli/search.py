"""`realm search`: the best passages, with no language model."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from realm_cli.cli.common import (
    EXIT_NOTHING_FOUND,
    IndexOption,
    JsonOption,
    console,
    print_json,
    reported_errors,
    short_path,
    styled,
)
from realm_cli.cli.options import HopMethodOption, HopsOption, PathOption, TypeOption
from realm_cli.cli.places import one_line, place_text

if TYPE_CHECKING:
    from realm_cli.retrieval.result import Result


def search(
    query: Annotated[
        str, typer.Argument(help='A question, words, or a "quoted phrase".', show_default=False)
    ],
    k: Annotated[int, typer.Option("-k", min=1, max=200, help="How many passages to show.")] = 5,
    path: PathOption = None,
    file_type: TypeOption = None,
    hops: HopsOption = None,
    hop_method: HopMethodOption = None,
    reasoning: Annotated[
        str, typer.Option(metavar="TEXT", help="The thought behind the query, to be embedded with it.")
    ] = "",
    explain: Annotated[bool, typer.Option("--explain", help="Show each result's scores and route.")] = False,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the passages that best match a query, with no language model."""
    with reported_errors(as_json):
        from realm_cli.api import Realm
        from realm_cli.cli.reporter import TerminalReporter

        with TerminalReporter() as reporter:
            realm = Realm(index, reporter=reporter, hops=hops, hop_method=hop_method)
            results = realm.search(query, k, paths=path or (), types=file_type or (), reasoning=reasoning)
        if as_json:
            print_json({"results": [_as_json(result, explain) for result in results]})
        else:
            _show(results, explain)
    if not results:
        raise typer.Exit(EXIT_NOTHING_FOUND)


def _as_json(result: "Result", explain: bool) -> dict[str, Any]:
    found = result.to_json()
    route = [{"from": hop.source.path, "kind": hop.kind, "text": hop.text} for hop in result.route()]
    return found | {"scores": result.scores, "route": route} if explain else found


def _show(results: list["Result"], explain: bool) -> None:
    from realm_cli.reasoning.checking.citations import cite

    out = console()
    if not results:
        out.print("Nothing found.")
    for number, result in enumerate(results, 1):
        place = place_text(cite(result, (0, 0)))
        out.print(styled(f"{number}. ", "bold") + place + styled(f"  {result.score:.2f}", "dim"))
        if result.copies:
            more = f" and {len(result.copies) - 1} more" if len(result.copies) > 1 else ""
            out.print(styled(f"   also in {short_path(result.copies[0])}{more}", "dim"))
        if explain:
            scores = ", ".join(
                f"{name.replace('_', ' ')} {value:.3g}" for name, value in result.scores.items()
            )
            steps = [
                f"{short_path(hop.source.path)} → {hop.kind} {hop.text}".strip() for hop in result.route()
            ]
            out.print(styled(f"   scores: {scores}\n   route: {' → '.join(steps) or 'direct'}", "magenta"))
        out.print(styled(f"   {one_line(result.text)}\n"))
