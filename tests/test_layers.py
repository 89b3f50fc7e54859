"""Imports run one way, and a name means one thing."""

import ast
from collections import Counter

import pytest
from tables import ROOT

# From the bottom up. A module may import from its own layer and from those below it.
LAYERS = [
    *("utils", "datasets", "impurity", "engine", "data", "tree", "text", "reading", "learners"),
    *(
        "evaluation",
        "export",
        "explain",
        "plots",
        "web",
        "estimators",
        "cli",
        "__init__",
        "__main__",
    ),
]
HEIGHTS = {name: height for height, name in enumerate(LAYERS)}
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
        assert package != "sklearn" or home == "estimators"
        assert package != "numba" or source.name == "compiler.py"


def nodes_in(source, kind):
    tree = ast.parse((ROOT / source).read_text(encoding="utf-8"))
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_two_classes_share_a_name():
    names = Counter(node.name for source in SOURCES for node in nodes_in(source, ast.ClassDef))
    assert [name for name, n in names.items() if n > 1 and not name.startswith("_")] == []


def test_only_the_learners_and_an_old_file_format_know_the_learners_names():
    knowing = {
        source.stem
        for source in SOURCES
        for node in nodes_in(source, ast.Compare)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and part.value in ("id3", "c45", "compact")
    }
    assert knowing <= {"migrations"}
