"""Brings the JSON of an older model file up to the current version. Released formats are fixed."""

from typing import Any

_V1_OPTIONS = {
    "id3": "criterion missing max_leaf_nodes min_samples_leaf min_weight_fraction_leaf min_gain",
    "c45": "confidence min_cases pruning",
    "compact": "missing max_leaf_nodes objective",
}


def from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 left the learner's name to imply its smoothing and where new values go."""
    settings, notes, sizing = old["settings"], dict(old["notes"]), old["sizing"]
    learner = settings["learner"]
    names = "learner max_depth class_weight categorical_features identifiers " + _V1_OPTIONS.get(
        learner, ""
    )
    notes["score"], notes["rival_score"] = notes["merit"], notes["rival_merit"]
    notes["n_thin"] = [0] * len(notes["outcome"])
    if learner == "compact":
        notes["outcome"] = [
            "leaf_limit" if each == "max_leaf_nodes" else each for each in notes["outcome"]
        ]
    return old | {
        "settings": {name: settings[name] for name in names.split()},
        "smoothing": 1 if learner == "compact" else 0,
        "new_values": {"c45": "missing", "compact": "heavier"}.get(learner, "stop"),
        "shrinkage": 0,
        "costs": None,
        "positive": None,
        "directions": [],
        "positions": [],
        "features": [
            each | {"binary": False, "missing_share": 0.5 * each["has_missing"], "notation": None}
            for each in old["features"]
        ],
        "routes": old["routes"] | {"size": [0] * len(old["routes"]["value"])},
        "notes": notes,
        "sizing": sizing and sizing | {"alpha": sizing["price"]},
    }
