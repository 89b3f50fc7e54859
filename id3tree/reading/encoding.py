"""Turns a file's bytes into UTF-8."""

import codecs
import io
import re

from id3tree.utils.messages import Message

SAMPLE_BYTES = 2_000_000


def decode(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The text in UTF-8, with a line feed at each line's end and no byte-order mark."""
    name = encoding or _detect(data)
    try:
        if name.lower() in ("utf-8", "utf-8-sig") and b"\n" in data:
            if not data.isascii():
                data.decode()  # Only as a check, which spares a large file two copies.
            return data.removeprefix(codecs.BOM_UTF8)
        text = io.TextIOWrapper(io.BytesIO(data), name).read().removeprefix("\ufeff")
    except LookupError:
        raise ValueError(
            Message("{option.encoding} names no known encoding: {name!r}.", name=name)
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        template = "Line {line} is not {name} text. Set {option.encoding}, to cp1252 for example."
        raise ValueError(Message(template, line=line, name=name)) from None
    if not encoding and not name.lower().startswith("utf-8"):
        notes.append(_note(text[:SAMPLE_BYTES], name))
    return text.encode()


def _detect(data: bytes) -> str:
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(data, False, encoding_era=eras, max_bytes=SAMPLE_BYTES)["encoding"]
    if found is None:
        template = (
            "The file is not text, a workbook or Parquet. If it is text, set {option.encoding}."
        )
        raise ValueError(Message(template))
    return "utf-8" if found == "ascii" else found


def _note(text: str, name: str) -> Message:
    """A few accents fit several code pages. A word on which they differ shows a wrong guess."""
    is_western = codecs.lookup(name).name in ("cp1252", "iso8859-1", "iso8859-15")
    rival = "cp1250" if is_western else "cp1252"
    for word in (
        []
        if name.lower().startswith("utf")
        else re.findall(r"\w{0,15}[^\0-\x7f]\w{0,15}", text)[:1000]
    ):
        if (other := word.encode(name).decode(rival, "replace")) != word and other.isalpha():
            template = (
                "Read the text as {name}, as in {word!r}. If that should be {other!r}, set "
                "{option.encoding} to {rival}."
            )
            return Message(template, name=name, word=word, other=other, rival=rival)
    return Message("Read the text as {name}; {option.encoding} overrides this.", name=name)
