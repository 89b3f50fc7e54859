"""Finds every message in the source and the templates, as (singular, plural or None)."""

import ast

import jinja2
from tables import ROOT


def _calls_in_python(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            yield node.func.id, [getattr(argument, "value", None) for argument in node.args]


def _calls_in_template(text):
    for node in jinja2.Environment().parse(text).find_all(jinja2.nodes.Call):
        yield getattr(node.node, "name", ""), [getattr(each, "value", None) for each in node.args]


def messages():
    """Babel's own extractor cannot see into an f-string before Python 3.12."""
    found = {}
    for path in sorted((ROOT / "id3tree").rglob("*")):
        calls = {".py": _calls_in_python, ".j2": _calls_in_template}.get(path.suffix)
        for name, arguments in calls(path.read_text(encoding="utf-8")) if calls else ():
            if name in ("tr", "counted"):
                key = (arguments[0], None) if name == "tr" else tuple(arguments[1:])
                assert isinstance(key[0], str), f"{path.name} has a message that is not a literal"
                found.setdefault(key, path.relative_to(ROOT / "id3tree").as_posix())
    return found
