"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

FilePath = str | os.PathLike[str]


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write beside the file and then take its place, so that a failure leaves it as it was."""
    data = content.encode() if isinstance(content, str) else content
    given = Path(path).expanduser()
    if given.exists() and not given.is_file():
        given.write_bytes(data)  # A device or a pipe cannot be replaced.
        return
    target = given.resolve()
    draft = target.with_name(f".id3tree-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
