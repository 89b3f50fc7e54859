"""Imports run one way."""

import ast

import pytest
from tables import ROOT

# From the bottom up. A module may import from its own layer and from those below it.
LAYERS = [
    {"arrays", "limits", "files", "records", "schema", "settings", "tree", "datasets"},
    {"kernels"},
    {"data"},
    {"learning"},
    {"measures", "views", "exports"},
    {"estimators", "selector", "reading"},
    {"cli", "__init__", "__main__"},
]
HEIGHTS = {name: height for height, layer in enumerate(LAYERS) for name in layer}
SOURCES = sorted(path.relative_to(ROOT) for path in (ROOT / "id3tree").rglob("*.py"))


def imports(source):
    for node in ast.walk(ast.parse((ROOT / source).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("source", SOURCES, ids=str)
def test_imports_run_downwards(source):
    home = source.parts[1].removesuffix(".py")
    for package, *inside in imports(source):
        if package == "id3tree" and inside and inside[0] != "__version__":
            assert HEIGHTS[inside[0]] <= HEIGHTS[home], f"imports {inside[0]}"
        assert package != "sklearn" or home in ("estimators", "selector")
        assert package != "numba" or source.name == "compiler.py"
