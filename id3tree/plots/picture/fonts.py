"""Gives Graphviz a font on a Linux machine that has none, where it would paint empty boxes."""

import html
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO

# Graphviz measures Arial as viewers paint it, and Helvetica narrower.
FONT = "Arial"
SETTING = "FONTCONFIG_FILE"


@contextmanager
def with_a_spare_font() -> Iterator[None]:
    """The system's fonts come first, and then matplotlib's own, DejaVu Sans."""
    if sys.platform != "linux":
        yield
        return
    own = os.environ.get(SETTING)
    os.environ[SETTING] = _settings(own or "/etc/fonts/fonts.conf").name
    try:
        yield
    finally:
        del os.environ[SETTING]
        os.environ.update({SETTING: own} if own else {})


@cache
def _settings(system: str) -> IO[str]:
    """A file for Fontconfig, which lasts as long as the process."""
    matplotlib = find_spec("matplotlib")
    folder = Path((matplotlib and matplotlib.origin) or "").parent / "mpl-data" / "fonts" / "ttf"
    file = tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".conf")  # noqa: SIM115
    file.write(
        f'<fontconfig><include ignore_missing="yes">{html.escape(system)}</include>'
        f'<dir>{html.escape(str(folder))}</dir><cachedir prefix="xdg">fontconfig</cachedir>'
        f"<alias><family>{FONT}</family><default><family>DejaVu Sans</family></default></alias>"
        "</fontconfig>"
    )
    file.flush()
    return file
