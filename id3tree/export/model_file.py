"""Saves a tree as JSON, and loads it again. docs/model-format.md describes the file."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from id3tree.data.notation import FileLayout, Notation
from id3tree.data.schema import Feature, Schema
from id3tree.engine.records import BLANK_NOTE, BLANK_SPLIT, OUTCOMES, ROUTE
from id3tree.export.migrations import from_version_1
from id3tree.export.soundness import check_tree, require
from id3tree.export.values import from_json, to_json
from id3tree.learners import LEARNERS
from id3tree.tree.decision import DecisionRule
from id3tree.tree.origin import Pruning, Sizing
from id3tree.tree.structure import NewValues, Tree, link
from id3tree.utils import limits
from id3tree.utils.arrays import Array
from id3tree.utils.files import FilePath, write_whole

FORMAT, VERSION = "id3tree", 2

# The file's own fields. One that is added to the tree in memory changes no file until it is named
# here. Links between nodes follow from their order, so a file can hold no cycle.
_FEATURE = (
    "name",
    "kind",
    "values",
    "ordered",
    "has_missing",
    "ignored",
    "utc",
    "binary",
    "missing_share",
)
_NOTATION = (
    *("is_plain", "has_markers", "unit", "is_whole", "guessed_point", "date_order"),
    *("has_short_years", "century", "keep_case", "spellings"),
)
_SPLITS = ("feature", "n_children", "missing", "other", "n_routes", "threshold")
_ROUTES = ("value", "branch", "size")
_NOTES = ("outcome", "rank", "n_thin", "gain", "score", "rival", "rival_gain", "rival_score")
_NOTES_OF_PRUNING = ("removed", "removed_leaves", "loss_before", "loss_after")
_SIZING = ("objective", "alpha", "rare_class", "held_out", "held_out_bare", "held_out_least")

# What a file with the wrong thing in some place makes Python raise.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def save(tree: Tree, path: FilePath) -> None:
    write_whole(path, to_bytes(tree))


def to_bytes(tree: Tree) -> bytes:
    content = _laid_out(_document(tree)).encode()
    limits.check(len(content), limits.MAX_MODEL_BYTES, "bytes in the model", "Fit a smaller tree.")
    return content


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
        require(version in (1, VERSION), "it has no known version")
        tree = _tree(from_version_1(document) if version == 1 else document)
        check_tree(tree)
    except _DAMAGE as error:
        cause = f"{error} is absent" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"The model {name} is damaged: {cause}.") from None
    return tree


def _document(tree: Tree) -> dict[str, Any]:
    schema, origin, dtype = (
        tree.without_untested_values().schema,
        tree.origin,
        tree.schema.classes.dtype,
    )
    settings = {"learner": origin.learner, **origin.options}
    for name in ("categorical_features", "monotonic_cst"):
        if np.iterable(choice := settings.get(name)) and not isinstance(
            choice, str | tuple | Mapping
        ):
            settings[name] = list(choice)
    if isinstance(settings["costs"], pd.DataFrame):
        settings["costs"] = settings["costs"].to_dict("index")
    decision, outcomes = tree.decision, [OUTCOMES[outcome] for outcome in tree.notes["outcome"]]
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": _each(to_json, settings),
        "target": schema.target,
        "classes": to_json(schema.labels),
        "class_dtype": "T" if dtype.kind == "T" else dtype.str[1:],
        "class_weight": decision.class_weight.tolist(),
        "unit": float(decision.unit),
        "smoothing": float(decision.smoothing),
        "shrinkage": float(decision.shrinkage),
        "costs": None if decision.costs is None else decision.costs.tolist(),
        "positive": decision.positive,
        "directions": decision.directions,
        "new_values": tree.new_values,
        "named": schema.named,
        "positions": schema.layout.positions,
        "gap_markers": schema.layout.gap_markers,
        "decimal_comma": schema.layout.decimal_comma,
        "features": [
            _each(to_json, vars(feature) | {"values": list(feature.values)}, _FEATURE)
            | {
                "notation": feature.notation
                and {n: getattr(feature.notation, n) for n in _NOTATION}
            }
            for feature in schema.features
        ],
        "splits": _columns(tree.splits, _SPLITS),
        "routes": _columns(tree.routes, _ROUTES),
        "counts": tree.counts.tolist(),
        "notes": _columns(tree.notes, _NOTES + _NOTES_OF_PRUNING) | {"outcome": outcomes},
        # As text, since many readers of JSON round a number of 64 bits.
        "fingerprint": f"{origin.fingerprint:016x}",
        "sizing": origin.sizing and _each(to_json, origin.sizing._asdict(), _SIZING),
        "prunings": [each._asdict() for each in origin.prunings],
    }


def _tree(document: dict[str, Any]) -> Tree:
    schema = Schema(
        tuple(map(_feature, document["features"])),
        _classes(from_json(document["classes"]), document["class_dtype"]),
        document["named"],
        document["target"],
        FileLayout.of(document["positions"], document["gap_markers"], document["decimal_comma"]),
    )
    options, sizing = _each(from_json, document["settings"]), document["sizing"]
    require(options["learner"] in LEARNERS, f"the learner must be one of {', '.join(LEARNERS)}")
    origin = LEARNERS[options.pop("learner")](**options).origin()
    link(splits := _records(document["splits"], _SPLITS, BLANK_SPLIT))
    notes = document["notes"]
    require(set(notes["outcome"]) <= set(OUTCOMES), "a node has an unknown outcome")
    notes = notes | {"outcome": list(map(OUTCOMES.index, notes["outcome"]))}
    decision = DecisionRule(
        np.array(document["class_weight"], np.float64),
        float(document["unit"]),
        float(document["smoothing"]),
        float(document["shrinkage"]),
        None if document["costs"] is None else np.array(document["costs"], np.float64),
        document["positive"],
        tuple((column, sign) for column, sign in document["directions"]),
    )
    return Tree(
        schema,
        splits,
        _records(document["routes"], _ROUTES, np.zeros((), ROUTE)),
        _records(notes, _NOTES + _NOTES_OF_PRUNING, BLANK_NOTE),
        np.array(document["counts"], np.float64),
        decision,
        NewValues(document["new_values"]),
        origin._replace(
            fingerprint=int(document["fingerprint"], 16),
            sizing=None if sizing is None else Sizing(**_each(from_json, sizing, _SIZING)),
            prunings=tuple(Pruning(**each) for each in document.get("prunings", ())),
        ),
    )


def _feature(entry: dict[str, Any]) -> Feature:
    fields, written = _each(from_json, entry, _FEATURE), entry["notation"]
    notation = None if written is None else Notation.of({name: written[name] for name in _NOTATION})
    return Feature(values=tuple(fields.pop("values")), notation=notation, **fields)


def _classes(labels: list[Any], code: str) -> Array:
    require(re.fullmatch(r"[biufUS]\d+|[OT]", code), "the classes have an unknown dtype")
    size = len(labels) * np.dtype(code).itemsize
    limits.check(size, limits.MAX_MODEL_BYTES, "bytes in the classes")
    classes = np.fromiter(labels, object, len(labels)).astype(code)
    require(classes.tolist() == labels, "the classes do not fit their dtype")
    return classes


def _columns(records: Array, names: Sequence[str]) -> dict[str, list[Any]]:
    """A list for each field. JSON has no NaN or infinity, so they become null and "inf"."""
    return {
        name: [
            cell if math.isfinite(cell) else None if math.isnan(cell) else repr(cell)
            for cell in records[name].tolist()
        ]
        for name in names
    }


def _records(columns: dict[str, list[Any]], names: Sequence[str], blank: Array) -> Array:
    records, dtype = blank.repeat(len(columns[names[0]])), blank.dtype
    for name in names:
        cells = columns[name]
        require(len(cells) == len(records), f"{name!r} and {names[0]!r} differ in length")
        is_whole = dtype[name].kind == "f" or set(map(type, cells)) <= {int}
        require(is_whole, f"{name!r} must hold whole numbers")
        records[name] = np.array(cells, dtype[name])
    return records


def _each(
    convert: Callable[[Any], Any], entries: dict[str, Any], names: Sequence[str] = ()
) -> dict[str, Any]:
    return {name: convert(entries[name]) for name in names or entries}


def _laid_out(document: dict[str, Any]) -> str:
    """JSON with one entry to a line. Indenting all of it would give each number a line."""
    lines = (
        f'  "{name}": {json.dumps(entry, ensure_ascii=False, allow_nan=False)}'
        for name, entry in document.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
