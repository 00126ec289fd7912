import ast
from pathlib import Path

import realm_cli

PACKAGE = Path(realm_cli.__file__).parent
# A module may import those after it.
LAYERS = """__main__ __init__ cli mcp_server checkup api tuning evaluation strategies reasoning retrieval
    learned store models documents text progress config errors"""


def imports():
    for file in PACKAGE.rglob("*.py"):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file, layer, (prefix + alias.name).split(".")) for alias in node.names)


def test_imports_point_down_only():
    height = LAYERS.split().index
    ours = [(file, layer, name[1]) for file, layer, name in imports() if name[0] == "realm_cli"]
    assert len(ours) > 100
    assert [(file, target) for file, layer, target in ours if height(target) < height(layer)] == []


def test_only_the_command_line_knows_typer_and_rich():
    assert {layer for _, layer, name in imports() if name[0] in ("typer", "rich")} == {"cli"}
