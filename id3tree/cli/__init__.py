"""The `id3tree` command. `commands` declares it, and each command has a module for its work."""

import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

import typer

from id3tree.cli import console
from id3tree.cli.commands import app
from id3tree.utils.messages import Message

# A shell reports a process that a signal ended as 128 and the signal's number.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A failure gets one line, and no traceback."""
    console.prepare()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: console.note(str(message))
            _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        return _fail("Interrupted.", INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except OSError as error:
        _drop_output()
        cause = f"{error.strerror or error}"
        return _fail(f"{cause}: {error.filename!r}." if error.filename else f"{cause}.")
    except MemoryError:
        return _fail("Out of memory. Try fewer columns, a table of counts, or --max-leaves.")
    except (ValueError, TypeError, ImportError) as error:
        return _fail(error.args[0] if len(error.args) == 1 else str(error))
    except Exception as error:
        # Errors of usage come from click or, in newer versions of typer, from a private copy of it.
        if hasattr(error, "format_message"):
            return _fail(" ".join(error.format_message().split()), 2)
        raise
    return 0


def _run(arguments: list[str]) -> None:
    command = typer.main.get_command(app)
    # --help and --version end by raising Exit.
    with suppress(typer.Exit), command.make_context("id3tree", arguments or ["--help"]) as context:
        command.invoke(context)


def _fail(message: str, status: int = 1) -> int:
    console.note(Message("id3tree: {message}", message=message))
    return status


def _drop_output() -> None:
    """If standard output cannot be flushed, Python would try again at exit and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
