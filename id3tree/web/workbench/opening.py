"""The page before there is a table: drop a file or paste rows, then choose what to learn."""

import base64
from collections.abc import Callable
from typing import Any

from id3tree.utils.language import speaking
from id3tree.web.templates import template
from id3tree.web.workbench.session import Json, Session, reply_to

MOST_BYTES = 100_000_000


class Opening:
    """It passes everything on to its session, once it has one."""

    def __init__(
        self,
        columns_of: Callable[[bytes], tuple[list[str], str]],
        learn: Callable[[bytes, str, str], Session],
        session: Session | None = None,
        lang: str = "en",
    ) -> None:
        """`columns_of` gives a file's columns and likely target; `learn` takes those choices."""
        self._columns_of, self._learn, self.session, self._data = columns_of, learn, session, b""
        self._lang = lang

    def page(self) -> str:
        if self.session:
            return self.session.page()
        with speaking(self._lang):
            return template("workbench/opening.html.j2").render(most_bytes=MOST_BYTES)

    def handle(self, message: Any) -> Json:
        if self.session:
            return self.session.handle(message)
        return reply_to(message, {"read": self._read, "learn": self._start})

    def _read(self, data: str) -> Json:
        content = base64.b64decode(data)
        columns, target = self._columns_of(content)
        self._data = content
        return {"columns": columns, "target": target}

    def _start(self, target: str, algorithm: str) -> Json:
        self.session, self._data = self._learn(self._data, target, algorithm), b""
        return {}
