"""Errors and notes that name options, which Python and the command line spell differently."""

from collections.abc import Callable
from typing import Any, Self

Spelling = Callable[[str], str]


class Message(str):
    """A sentence that keeps its template apart from its values, which may be the user's text.

    `{option.name}` stands for an option. `python_hint` is advice that only a programmer can take.

    >>> message = Message("{column!r} is too deep. Set {option.max_depth}.", column="max_depth")
    >>> print(message)
    'max_depth' is too deep. Set `max_depth`.
    >>> print(message.spelt(lambda name: "--" + name.replace("_", "-")))
    'max_depth' is too deep. Set --max-depth.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, python_hint: str = "", **values: Any) -> Self:
        text = template.format(option=_Options("`{}`".format), **values)
        self = super().__new__(cls, f"{text} {python_hint}".rstrip())
        self.template, self.values = template, values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling would take the finished text for a template.
        return str, (str(self),)

    def spelt(self, spelling: Spelling) -> str:
        values = {
            name: value.spelt(spelling) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return self.template.format(option=_Options(spelling), **values).rstrip()


class _Options:
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling

    def __getattr__(self, name: str) -> str:
        return self._spelling(name)
