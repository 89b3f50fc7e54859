"""Writes a file whole or not at all."""

import os
import re
import secrets
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FilePath = str | os.PathLike[str]


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write beside the file and then take its place, so that a failure leaves it as it was."""
    data = content.encode() if isinstance(content, str) else content
    given = Path(path).expanduser()
    if is_stream(given):
        with given.open("ab") as stream:
            stream.write(data)
        return
    target = given.resolve()
    temporary = target.with_name(f".id3tree-{secrets.token_hex(6)}.tmp")
    with _sigterm_put_off():
        try:
            old = target.stat() if target.exists() else None
            # Nobody may read the new content who could not read the old.
            with open(
                temporary,
                "xb",
                opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666),
            ) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if old:
                _copy_permissions(old, temporary)
            temporary.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            temporary.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced, nor can the log that /dev/stdout may lead to."""
    is_descriptor = re.fullmatch(r"/dev/std\w+|/(dev|proc/\w+)/fd/\d+", os.path.abspath(path))
    return bool(is_descriptor) or (path.exists() and not path.is_file())


def _copy_permissions(old: os.stat_result, new: Path) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if new.stat().st_gid != old.st_gid:
        try:
            os.chown(new, -1, old.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # Those rights were another group's.
    new.chmod(mode)


@contextmanager
def _sigterm_put_off() -> Iterator[None]:
    """By default SIGTERM ends Python at once, with no clean-up."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    received = []
    signal.signal(signal.SIGTERM, lambda *_: received.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if received:
            signal.raise_signal(signal.SIGTERM)
