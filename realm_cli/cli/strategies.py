"""`realm strategies`: the ways of answering, what each needs, and whether it can run now."""

from typing import TYPE_CHECKING, Any

from realm_cli.cli.common import IndexOption, JsonOption, console, print_json, reported_errors, styled
from realm_cli.cli.options import DraftModelOption, ModelOption, ServerOption
from realm_cli.errors import RealmError

if TYPE_CHECKING:
    from realm_cli.api import Realm
    from realm_cli.strategies.catalogue import Strategy


def strategies(
    model: ModelOption = None,
    server: ServerOption = None,
    draft_model: DraftModelOption = None,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what --strategy takes, what each needs, and whether it can run now."""
    with reported_errors(as_json):
        from realm_cli.api import Realm
        from realm_cli.strategies.catalogue import STRATEGIES

        realm = Realm(index, model=model, server=server, draft_model=draft_model)
        if realm.settings.server:
            _ = realm.model_name  # one that cannot be reached is one error, not fourteen obstacles
        rows = [_describe(realm, strategy) for strategy in STRATEGIES.values()]
        if as_json:
            print_json({"strategies": rows})
            return
        out = console()
        for row in rows:
            mark = styled("ready    ", "green") if row["ready"] else styled("not yet  ", "yellow")
            needs = styled(f"; needs {', '.join(row['needs'])}" if row["needs"] else "", "dim")
            out.print(styled(f"{row['name']:17}") + mark + styled(row["summary"]) + needs)
        if obstacles := [row["obstacle"] for row in rows if row["obstacle"]]:
            out.print(styled("\n".join(["", *obstacles])))


def _describe(realm: "Realm", strategy: "Strategy") -> dict[str, Any]:
    needs = [*strategy.needs, *["tuning"] * bool(strategy.learns), *["a draft model"] * strategy.drafts]
    obstacle = None
    try:
        realm.require_strategy(strategy.name)
    except RealmError as error:
        obstacle = str(error)
    described = {"name": strategy.name, "summary": strategy.summary, "needs": needs}
    return described | {"ready": obstacle is None, "obstacle": obstacle}
