import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import realm_cli

PACKAGE = Path(realm_cli.__file__).parent
# A module may import those after it.
LAYERS = """__main__ __init__ cli mcp_server checkup api each tuning evaluation strategies reasoning tables
    retrieval learned store models documents text progress installer config errors"""


@pytest.fixture(scope="module")
def imports():
    """Each module, and what it imports, as the parts of their names. An import inside a function counts."""
    found = []
    for file in PACKAGE.rglob("*.py"):
        module = file.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found += [(module, (prefix + alias.name).split(".")) for alias in node.names]
    return found


def test_imports_point_down_only(imports):
    height = LAYERS.split().index
    ours = [(module, name[1]) for module, name in imports if name[0] == "realm_cli" and name[1:]]
    assert len(ours) > 100
    assert [(module, target) for module, target in ours if height(target) < height(module[0])] == []


def test_no_modules_import_each_other_in_a_circle(imports):
    needs = defaultdict(set)
    for module, (package, *name) in imports:
        if package == "realm_cli" and name:
            is_module = PACKAGE.joinpath(*name).with_suffix(".py").is_file()
            needs[".".join(module)].add(".".join(name if is_module else name[:-1]))
    assert "reasoning.run" in needs["reasoning.loop"]
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise AssertionError(" imports ".join(reversed(error.args[1]))) from None


def test_only_the_command_line_knows_typer_and_rich(imports):
    assert {module[0] for module, name in imports if name[0] in ("typer", "rich")} == {"cli"}
