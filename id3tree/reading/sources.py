"""Gets a file's bytes, unpacks them, and names the formats that hold no table that we can read."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any

from id3tree.data.frame import listed
from id3tree.utils import limits

Source = str | os.PathLike[str] | IO[bytes]

# Past this size, a stream is measured before it is kept, so that a bomb takes no memory.
TRUSTED_BYTES = 1 << 28

_PACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_UNSUPPORTED = {
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table|meta)\b": "an HTML page",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML",
    rb"\s*\\(documentclass|begin\{tab)": "LaTeX",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"SQLite format 3\0": "a SQLite database",
    rb"(?s).{8}DUCK.\0": "a DuckDB database",
    rb"(?s).{4}Standard (Jet|ACE) DB": "an Access database",
    rb"ARROW1\0|FEA1\0": "Arrow or Feather",
    rb"ORC[\0-\x08\n\x11]": "ORC",
    rb"Obj\x01": "Avro",
    rb"\x89HDF": "HDF5",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"RD[XA]\d\n|X\n\0\0": "R data",
    rb"\$FL[23]@": "SPSS data",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": "Stata data",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "SAS data",
    rb"MATLAB \d\.\d MAT": "MATLAB data",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"\x28\xb5\x2f\xfd": "packed with Zstandard",
    rb"(?s).{257}ustar(\0|  )": "a tar archive",
}


def read_bytes(source: Source) -> bytes:
    """The content of a file, or of standard input for "-", with any packing taken off."""
    data = _read(source)
    try:
        for _ in range(2):  # A zip may hold a gzip.
            data = _unpack(data)
    except (
        OSError,
        EOFError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        raise ValueError(f"The packed file or Excel workbook can't be opened: {error}.") from None
    for start, kind in _UNSUPPORTED.items():
        if re.match(start, data):
            raise _unsupported(kind)
    return data


def _unsupported(kind: str) -> ValueError:
    return ValueError(f"The file is {kind}, which id3tree does not read. Save the table as CSV.")


def _read(source: Source) -> bytes:
    if source == "-":
        return _read(sys.stdin.buffer)
    if isinstance(source, str | os.PathLike):
        with open(os.path.expanduser(source), "rb") as file:
            limits.check(os.fstat(file.fileno()).st_size, limits.MAX_FILE_BYTES, "bytes")
            return _read(file)
    # A pipe has no size to ask for, and may never end.
    blocks, size = [], 0
    while block := source.read(1 << 28):
        if isinstance(block, str):
            raise ValueError("The file is open as text. Open it with mode 'rb', or give its path.")
        blocks.append(block)
        size += len(block)
        limits.check(size, limits.MAX_FILE_BYTES, "bytes")
    return b"".join(blocks)


def _unpack(data: bytes) -> bytes:
    if data.startswith(b"PK\x03\x04"):
        return _only_member(data)
    for start, opener in _PACKERS.items():
        if re.match(start, data):
            return _within_limit(opener, data)
    return data


def _within_limit(opener: Callable[..., Any], packed: bytes) -> bytes:
    with opener(io.BytesIO(packed)) as stream:
        data = stream.read(TRUSTED_BYTES)
        size = len(data)
        while True:
            limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked file")
            if not (block := stream.read(1 << 24)):
                break
            size += len(block)
    if size == len(data):
        return data
    with opener(io.BytesIO(packed)) as stream:
        return stream.read()


def _only_member(data: bytes) -> bytes:
    """The one file in a zip. A workbook is a zip too, and stays as it is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts, names = archive.infolist(), archive.namelist()
        size = sum(part.file_size for part in parts)
        limits.check(size, limits.MAX_FILE_BYTES, "bytes in the unpacked file")
        if "word/document.xml" in names:
            raise _unsupported("a Word document")
        if "content.xml" in names or any(name.startswith("xl/") for name in names):
            return data
        # macOS adds hidden files of its own.
        files = [
            p.filename
            for p in parts
            if not (p.is_dir() or PurePosixPath(p.filename).name[:1] in ".")
        ]
        tables = [name for name in files if not re.search(r"(?i)(^|/)(readme|licen[cs]e)", name)]
        if len(tables) != 1:
            raise ValueError(
                f"The zip holds {len(files):,} files, and not one table: {listed(files)}. Unpack "
                "it, and name one."
            )
        try:
            return archive.read(tables[0])
        except ValueError as error:
            raise zipfile.BadZipFile(error) from None
