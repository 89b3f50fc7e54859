"""`python -m id3tree` is the `id3tree` command."""

from id3tree.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
