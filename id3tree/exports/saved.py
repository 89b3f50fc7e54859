"""Saves a tree as JSON, and loads it again. docs/model-format.md describes the file."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from id3tree import limits
from id3tree.arrays import Array
from id3tree.exports.soundness import check_tree, require
from id3tree.exports.values import from_json, to_json
from id3tree.files import FilePath, write_whole
from id3tree.records import NOTE, OUTCOMES, ROUTE, SPLIT
from id3tree.schema import Feature, Schema
from id3tree.settings import Settings
from id3tree.tree import Sizing, Tree, link

FORMAT, VERSION = "id3tree", 1

# These follow from the order of the nodes. With no pointers in a file, it can hold no cycle.
_LINKS = ("first_child", "first_route")
# What a file with the wrong thing in some place makes Python raise.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def save(tree: Tree, path: FilePath) -> None:
    content = _laid_out(_document(tree)).encode()
    limits.check(len(content), limits.MAX_MODEL_BYTES, "bytes in the model", "Fit a smaller tree.")
    write_whole(path, content)


def load(path: FilePath) -> Tree:
    """The tree in a file. Nothing in the file is run, and everything in it is checked."""
    file, name = Path(path).expanduser(), repr(str(path))
    limits.check(file.stat().st_size, limits.MAX_MODEL_BYTES, f"bytes in the model {name}")
    try:
        document = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} is not a saved model, or is cut short: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{name} is JSON, but not a model that id3tree saved.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{name} is in format version {version}, and this id3tree reads up to version "
            f"{VERSION}. Use a newer id3tree."
        )
    try:
        require(version == VERSION, "it has no known version")
        tree = _tree(document)
        check_tree(tree)
    except _DAMAGE as error:
        cause = f"{error} is absent" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"The model {name} is damaged: {cause}.") from None
    return tree


def _document(tree: Tree) -> dict[str, Any]:
    schema, settings = tree.schema, _fields(tree.settings)
    choice = settings["categorical_features"]
    if np.iterable(choice) and not isinstance(choice, str | tuple):
        settings["categorical_features"] = list(choice)
    dtype = schema.classes.dtype
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": _each(to_json, settings),
        "target": schema.target,
        "classes": to_json(schema.labels),
        "class_dtype": "T" if dtype.kind == "T" else dtype.str[1:],
        "class_weight": tree.class_weight.tolist(),
        "named": schema.named,
        "gap_markers": schema.gap_markers,
        "decimal_comma": schema.decimal_comma,
        "features": [
            _each(to_json, _fields(feature) | {"values": list(feature.values)})
            for feature in schema.features
        ],
        "splits": _columns(tree.splits),
        "routes": _columns(tree.routes),
        "counts": tree.counts.tolist(),
        "notes": _columns(tree.notes) | {"outcome": [OUTCOMES[i] for i in tree.notes["outcome"]]},
        "unit": float(tree.unit),
        # As text, since many readers of JSON round a number of 64 bits.
        "fingerprint": f"{tree.fingerprint:016x}",
        "sizing": tree.sizing and _each(to_json, tree.sizing._asdict()),
    }


def _tree(document: dict[str, Any]) -> Tree:
    features = [_each(from_json, feature) for feature in document["features"]]
    for feature in features:
        feature["values"] = tuple(feature["values"])
    schema = Schema(
        tuple(Feature(**feature) for feature in features),
        _classes(from_json(document["classes"]), document["class_dtype"]),
        document["named"],
        document["target"],
        None if (markers := document["gap_markers"]) is None else tuple(markers),
        document["decimal_comma"],
    )
    splits = _records(document["splits"], SPLIT)
    link(splits)
    outcomes = document["notes"]["outcome"]
    require(set(outcomes) <= set(OUTCOMES), "a node has an unknown outcome")
    sizing = document["sizing"]
    return Tree(
        schema,
        Settings(**_each(from_json, document["settings"])),
        splits,
        _records(document["routes"], ROUTE),
        _records(document["notes"] | {"outcome": list(map(OUTCOMES.index, outcomes))}, NOTE),
        np.array(document["counts"], np.float64),
        np.array(document["class_weight"], np.float64),
        float(document["unit"]),
        int(document["fingerprint"], 16),
        None if sizing is None else Sizing(**_each(from_json, sizing)),
    )


def _classes(labels: list[Any], code: str) -> Array:
    require(re.fullmatch(r"[biufUS]\d+|[OT]", code), "the classes have an unknown dtype")
    size = len(labels) * np.dtype(code).itemsize
    limits.check(size, limits.MAX_MODEL_BYTES, "bytes in the classes")
    classes = np.fromiter(labels, object, len(labels)).astype(code)
    require(classes.tolist() == labels, "the classes do not fit their dtype")
    return classes


def _columns(records: Array) -> dict[str, list[Any]]:
    """A list for each field. JSON has no NaN or infinity, so they become null and "inf"."""
    return {
        name: [
            cell if math.isfinite(cell) else None if math.isnan(cell) else repr(cell)
            for cell in records[name].tolist()
        ]
        for name in records.dtype.names or ()
        if name not in _LINKS
    }


def _records(columns: dict[str, list[Any]], dtype: np.dtype[Any]) -> Array:
    names = [name for name in dtype.names or () if name not in _LINKS]
    records = np.zeros(len(columns[names[0]]), dtype)
    for name in names:
        cells = columns[name]
        require(len(cells) == len(records), f"{name!r} and {names[0]!r} differ in length")
        is_whole = dtype[name].kind == "f" or set(map(type, cells)) <= {int}
        require(is_whole, f"{name!r} must hold whole numbers")
        records[name] = np.array(cells, dtype[name])
    return records


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _each(convert: Callable[[Any], Any], entries: dict[str, Any]) -> dict[str, Any]:
    return {name: convert(value) for name, value in entries.items()}


def _laid_out(document: dict[str, Any]) -> str:
    """JSON with one entry to a line. Indenting all of it would give each number a line."""
    lines = (
        f'  "{name}": {json.dumps(entry, ensure_ascii=False, allow_nan=False)}'
        for name, entry in document.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
