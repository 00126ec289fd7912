"""`realm config`: each setting, and where it came from."""

import json
from dataclasses import asdict

from realm_cli.cli.common import IndexOption, JsonOption, console, print_json, reported_errors, styled


def config(index: IndexOption = None, as_json: JsonOption = False) -> None:
    """Show each setting and where it came from."""
    with reported_errors(as_json):
        from realm_cli.config import (
            SETTINGS_NAME,
            Settings,
            chosen_settings,
            locate_index,
            user_settings_file,
        )

        directory = locate_index(index)
        settings = {name: (value, "default") for name, value in asdict(Settings()).items()}
        settings |= {
            name: (v, at.removeprefix("in ")) for name, (v, at) in chosen_settings(directory).items()
        }
        files = [directory.parent / SETTINGS_NAME, user_settings_file()]
        if as_json:
            listed = {name: {"value": value, "origin": origin} for name, (value, origin) in settings.items()}
            print_json({"settings": listed, "files": files})
            return
        out = console()
        for name, (value, origin) in settings.items():
            line = f"{name:17} {'not set' if value is None else json.dumps(value, ensure_ascii=False):42} "
            out.print(
                styled("") + styled(line, "" if origin == "default" else "bold") + styled(origin, "dim")
            )
        out.print(styled(f"\nSet them for this index in {files[0]}, or for all in {files[1]}."))
