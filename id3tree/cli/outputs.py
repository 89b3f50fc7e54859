"""Checks the names of the files to be written, before any work is done."""

import os
from collections.abc import Sequence
from pathlib import Path


def check_outputs(inputs: Sequence[str], *outputs: str | None) -> None:
    """Refuse a file that is an input, is named twice, or has no folder to go in."""
    seen = set()
    for name in (name for name in outputs if name is not None):
        path = Path(os.path.realpath(os.path.expanduser(name)))
        if path.is_dir():
            raise ValueError(f"Cannot write {name!r}: it is a folder.")
        if not path.parent.is_dir():
            raise ValueError(f"Cannot write {name!r}: its folder does not exist.")
        if path.is_file() and any(_is_input(path, source) for source in inputs):
            raise ValueError(f"Will not write over the input, {name!r}. Choose another name.")
        if path in seen:
            raise ValueError(f"Two results would both go to {name!r}. Choose another name.")
        seen.add(path)


def _is_input(path: Path, source: str) -> bool:
    """This sees through links, and through `- < file`."""
    try:
        status = os.stat(0 if source == "-" else os.path.expanduser(source))
    except OSError:
        return False
    return os.path.samestat(path.stat(), status)


def suffix_of(name: str | None) -> str:
    return Path(name or "").suffix.lower()


def check_suffix(flag: str, name: str | None, suffixes: Sequence[str]) -> None:
    if name is not None and suffix_of(name) not in suffixes:
        raise ValueError(f"The file for {flag} must end in {' or '.join(suffixes)}; got {name!r}.")
