"""The templates of the report and the workbench, which escape all text unless told not to."""

from functools import cache
from importlib.resources import files

import jinja2

from id3tree.text import words
from id3tree.utils.language import current, numeral, tr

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
    worded = "class_counts class_name counted interval_text leaves_text question_text rows_text"
    environment.globals |= {name: getattr(words, name) for name in worded.split()}
    environment.globals.update(read=read, current=current, numeral=numeral, tr=tr)
    environment.globals["longest_rule"] = LONGEST_RULE
    filters = "bits", "capitalised", "count", "literal", "percent", "rate", "tenths"
    environment.filters |= {name: getattr(words, name) for name in filters}
    return environment
