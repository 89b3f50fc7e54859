"""The workbench in a notebook."""

import threading
from collections.abc import Callable
from typing import Any

import anywidget

from id3tree.tree.structure import Tree
from id3tree.web.templates import read
from id3tree.web.workbench.session import Session, is_slow


class Workbench(anywidget.AnyWidget):
    """The page travels in messages and not in the widget's state, so a notebook never saves it."""

    _esm = read("workbench/widget.js")

    def __init__(self, session: Session, as_model: Callable[[Tree], Any]) -> None:
        super().__init__()
        self._session, self._as_model = session, as_model
        self.on_msg(self._answer)

    @property
    def model(self) -> Any:
        """The current tree, as a fitted model."""
        return self._as_model(self._session.tree)

    def _answer(self, widget: Any, content: dict[str, Any], buffers: Any) -> None:
        # The kernel takes one message at a time, so slow work must not hold up the next click.
        if is_slow(content["message"]):
            threading.Thread(target=self._reply, args=[content], daemon=True).start()
        else:
            self._reply(content)

    def _reply(self, content: dict[str, Any]) -> None:
        reply: dict[str, Any] = {"error": "That failed. The notebook's log has the cause."}
        try:
            if content["message"] == "page":
                reply = {"page": self._session.page(in_notebook=True)}
            else:
                reply = self._session.handle(content["message"])
        finally:
            self.send({"view": content["view"], "id": content["id"], "reply": reply})
