"""The templates of the report and the workbench, which escape all text unless told not to."""

from functools import cache
from importlib.resources import files

import jinja2

from id3tree.text import words

# In characters. Only a very deep path, or a branch with hundreds of values, is longer.
LONGEST_RULE = 1_000


def read(name: str) -> str:
    """A name without a folder is one of the report's files."""
    path = name if "/" in name else f"report/{name}"
    return files("id3tree.web").joinpath(path).read_text(encoding="utf-8")


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    functions = read, words.class_counts, words.class_name
    environment.globals |= {each.__name__: each for each in functions}
    environment.globals["longest_rule"] = LONGEST_RULE
    filters = "bits", "count", "counted", "literal", "percent", "rate", "tenths"
    environment.filters |= {name: getattr(words, name) for name in filters}
    return environment
