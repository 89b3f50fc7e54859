"""The commands and their options. Each imports its work when it runs, so that --help is instant."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from id3tree import __version__
from id3tree.cli import console
from id3tree.cli.options import (
    ColumnOptions,
    Criterion,
    FileOptions,
    LearnerOptions,
    PruningOptions,
    option,
    switch,
    with_groups,
)

app = Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Markup = StrEnum("Markup", "text markdown latex")
Export = StrEnum("Export", "sql python rules svg png pdf dot")
Look = StrEnum("Look", "full simple plain")
Value = StrEnum("Value", "class probability node")

Data = Annotated[
    str,
    Argument(
        metavar="DATA",
        help="A table in CSV or other text, xlsx, Parquet, JSON or ARFF; - for standard input; "
        "or a built-in table: titanic, play-tennis or contact-lenses.",
    ),
]
Model = Annotated[str, Argument(metavar="MODEL", help="A file that `fit --save` wrote.")]
Output = Annotated[str | None, option("FILE", "Write to this file.", "-o", "--output")]
AsJson = Annotated[bool, switch("--json", "Print the result as JSON.")]
Style = Annotated[Look, Option(help="A picture with gains, without them, or in black and white.")]
Lang = Annotated[str, option("CODE", "The language of the result: en or es.")]
Format = Annotated[
    Markup | None, Option("--format", help="By default, text, or what the name in -o implies.")
]
Full = Annotated[bool, switch("--full", "Show the whole tree, however large it is.")]


def _print_version(asked: bool) -> None:
    if asked:
        console.show(f"id3tree {__version__}")
        raise Exit


@app.callback()
def id3tree(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Small decision trees that you can read, with the working shown.

    Try: id3tree fit titanic --draw titanic.svg
    """


@app.command()
@with_groups
def gain(
    data: Data,
    columns: ColumnOptions,
    layout: FileOptions,
    criterion: Annotated[Criterion, Option(help="What to rank the columns by.")] = Criterion.gain,
    binary: Annotated[
        bool, switch("--binary", "Gather a category's values into two groups.")
    ] = False,
    steps: Annotated[bool, switch("--steps", "Show the working.")] = False,
    plot: Annotated[str | None, option("FILE", "Write a chart: .svg, .png or .pdf.")] = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Rank the columns by information gain."""
    from id3tree.cli.gain import run

    run(data, columns, layout, str(criterion), binary, steps, plot, lang, as_json)


@app.command()
@with_groups
def fit(
    data: Data,
    learner: LearnerOptions,
    pruning: PruningOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    draw: Annotated[
        str | None, option("FILE", "Write a picture: .svg, .png, .pdf or .dot.")
    ] = None,
    cuts: Annotated[bool, switch("--cuts", "Draw what pruning took away too.")] = False,
    steps: Annotated[
        str | None, option("FILE", "Write the growth as slides: .pdf, .png or .svg.")
    ] = None,
    report: Annotated[str | None, option("FILE", "Write a report in HTML.")] = None,
    save: Annotated[str | None, option("FILE", "Write the model, for predict and export.")] = None,
    folds: Annotated[int, option("N", "Folds of cross-validation, or 0.", min=0, max=1000)] = 10,
    test: Annotated[str | None, option("FILE", "Score the tree on these other rows too.")] = None,
    sizes: Annotated[bool, switch("--sizes", "Compare smaller and larger trees.")] = False,
    plot_sizes: Annotated[str | None, option("FILE", "Chart those: .svg, .png or .pdf.")] = None,
    style: Style = Look.full,
    full: Full = False,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Learn a tree, print it, and estimate its accuracy."""
    from id3tree.cli.fit import Checks, Files, Looks, run

    run(
        data,
        learner,
        pruning,
        columns,
        layout,
        Files(draw, report, save, plot_sizes, steps),
        Checks(folds, test, sizes),
        Looks(style, full, cuts, lang),
        as_json,
    )


@app.command()
@with_groups
def explain(
    data: Data,
    learner: LearnerOptions,
    pruning: PruningOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    node: Annotated[str, option("N", "A node's id, as fit prints it, or 'all' for the key.")] = "0",
    markup: Format = None,
    digits: Annotated[int, option("N", "Decimal places.", min=0, max=15)] = 4,
    lang: Lang = "en",
    output: Output = None,
) -> None:
    """Work through the arithmetic behind a node."""
    from id3tree.cli.explain import run

    run(data, learner, pruning, columns, layout, node, markup, digits, lang, output)


@app.command()
@with_groups
def check(
    data: Data,
    answers: Annotated[
        list[str], Argument(metavar="ANSWER...", help="Text files, or folders of them.")
    ],
    learner: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    output: Annotated[
        str | None, option("FILE", "Write the marks as CSV.", "-o", "--output")
    ] = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Mark students' trees and gains, and name their slips."""
    from id3tree.cli.check import run

    run(data, answers, learner, columns, layout, output, lang, as_json)


@app.command()
def exercise(
    rows: Annotated[int, option("N", "Rows in the table.", min=1)] = 12,
    columns: Annotated[int, option("N", "Columns, besides the class.", min=1)] = 4,
    depth: Annotated[int, option("N", "The depth of the right tree.", min=1)] = 2,
    variants: Annotated[int, option("N", "Problems, each with another answer.", min=1)] = 1,
    subject: Annotated[str | None, option("NAME", "picnic, flat, exam or car.")] = None,
    random_state: Annotated[int, option("N", "Another number gives other problems.", min=0)] = 0,
    markup: Annotated[Markup, Option("--format", help="What to write them as.")] = Markup.text,
    keys: Annotated[bool, switch("--keys", "Print the keys, in place of the questions.")] = False,
    output: Annotated[
        str | None,
        option("FOLDER", "Write the questions, the keys and the tables.", "-o", "--output"),
    ] = None,
    lang: Lang = "en",
) -> None:
    """Make new ID3 problems, with their keys."""
    from id3tree.cli.exercise import run
    from id3tree.explain.exercises import exercises

    problems = exercises(variants, rows, columns, depth, random_state, subject=subject, lang=lang)
    run(problems, markup, keys, output)


@app.command()
@with_groups
def predict(
    model: Model,
    data: Data,
    layout: FileOptions,
    output: Output = None,
    why: Annotated[bool, switch("--why", "Add the node and the rule behind each answer.")] = False,
    lang: Lang = "en",
) -> None:
    """Add a saved model's predictions to a table, as CSV."""
    from id3tree.cli.predict import run

    run(model, data, layout, output, why, lang)


@app.command()
@with_groups
def edit(
    learner: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    data: Annotated[
        str | None,
        Argument(metavar="DATA", help="As for fit. Without it, drop a file on the page."),
    ] = None,
    test: Annotated[str | None, option("FILE", "Score the tree on these other rows.")] = None,
    port: Annotated[int, option("N", "By default, any free port.", min=0, max=65535)] = 0,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the address.")] = False,
    lang: Lang = "en",
) -> None:
    """Choose the splits yourself, in a browser."""
    from id3tree.cli.edit import run

    run(data, learner, columns, layout, test, port, not no_browser, lang)


@app.command()
@with_groups
def evaluate(
    model: Model,
    data: Data,
    layout: FileOptions,
    target: Annotated[
        str | None, option("NAME", "The true class, if not named as in training.")
    ] = None,
    count: Annotated[
        str | None, option("NAME", "A column that says how many times each row occurs.")
    ] = None,
    class_counts: Annotated[
        list[str] | None, option("NAME", "A column that counts the rows of one class. Repeatable.")
    ] = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Score a saved model on rows that it never saw."""
    from id3tree.cli.evaluate import run

    run(model, data, layout, ColumnOptions(target, count, class_counts=class_counts), lang, as_json)


@app.command()
def export(
    model: Model,
    to: Annotated[Export | None, Option(help="By default, what the name in -o implies.")] = None,
    output: Output = None,
    dialect: Annotated[str, option("NAME", "For SQL: duckdb, postgres, mysql...")] = "sqlite",
    output_value: Annotated[Value, Option(help="What the SQL gives.")] = Value["class"],
    label: Annotated[
        str | None, option("CLASS", "Whose probability. By default, --positive's.")
    ] = None,
    style: Style = Look.full,
    max_depth: Annotated[int | None, option("N", "The levels that a picture shows.", min=0)] = None,
    full: Full = False,
    lang: Lang = "en",
) -> None:
    """Write a saved model as SQL, Python, rules or a picture."""
    from id3tree.cli.export import Sql, run

    run(
        model,
        to,
        output,
        Sql(dialect, str(output_value), label),
        "all" if full else max_depth,
        style,
        lang,
    )
