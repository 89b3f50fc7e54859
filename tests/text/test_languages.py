"""No message is left out of a catalogue, and no view has words that are not messages."""

import html
import re
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from babel.messages import pofile
from matplotlib.figure import Figure
from matplotlib.text import Text
from messages import messages
from tables import ROOT, random_table

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.utils.language import _load, languages
from id3tree.web.workbench.session import Session


def catalogue(lang):
    with (ROOT / "id3tree" / "locale" / f"{lang}.po").open("rb") as file:
        return [message for message in pofile.read_po(file) if message.id]


def fields(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("lang", languages()[1:])
def test_the_catalogue_has_every_message_and_no_other(lang):
    entries = catalogue(lang)
    assert {tuple(each.id) if each.pluralizable else (each.id, None) for each in entries} == {
        *messages()
    }
    for each in entries:
        assert all(each.string if each.pluralizable else [each.string]), each.id
        assert each.pluralizable or fields(each.id) == fields(each.string), each.id


# Symbols, names, options, and the Python and the dialects that the workbench shows.
NOT_WORDS = "log max gini auc id ctrl enter shift sql id3 c45"


def english_in(text):
    """The data is in Greek, so any other word must come from the Spanish catalogue."""
    spanish = " ".join(" ".join(m.string) if m.pluralizable else m.string for m in catalogue("es"))
    known = {
        *re.findall(r"[^\W\d_]+", re.sub(r"\{.*?\}", " ", spanish).lower()),
        *NOT_WORDS.split(),
    }
    words = {word.lower() for word in re.findall(r"(?<!\w)[A-Za-z]{2,}(?!\w)", text)} - known
    return words | {*re.findall(r"(?<!C)\b\d\.\d\d?\b|\b0\.\d+", text)}


def on_the_page(page):
    page = re.sub(
        r"<(style|pre|script type=\"module\"|select id=\"dialect\").*?</(style|pre|script|select)>",
        "",
        page,
        flags=re.S,
    )
    said = re.findall(r'(?:title|aria-label|placeholder|data-name)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *said]))


def in_the_picture(picture):
    return html.unescape(
        " ".join(
            re.findall(r">([^<]*)</text>|$^", picture.svg)
            + re.findall(r'xlink:title="([^"]*)"', picture.svg)
        )
    )


def in_the_chart(ax):
    ax.figure.draw_without_rendering()
    return " ".join(text.get_text() for text in ax.figure.findobj(Text))


@pytest.fixture(scope="module")
def greek():
    X, y, _ = random_table(4, n_rows=150, n_classes=2, gaps=0.3)
    X = X.replace(dict(zip("abcdef", "βγδεζη", strict=True)))
    return X.rename(columns=lambda name: name.translate({110: "λ", 99: "ξ"})), y.map(
        {"k0": "φ", "k1": "ψ"}
    ).rename("ω")


@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(criterion="error", max_leaf_nodes=6, start="ξ0"),
        C45Classifier(class_weight="balanced"),
        CompactTreeClassifier(positive="φ", costs={"φ": 3}),
    ],
    ids=["id3", "c45", "compact"],
)
def test_no_view_has_english_words_or_decimal_points(model, greek):
    X, y = greek
    full, es = model.fit(X, y), {"lang": "es"}
    model = full.prune(X, y, method="chi2").prune(X, y, method="cost_complexity", alpha=0.01)
    session = Session(model._tree, model._training(X, y, None), (X, y), "es")
    asked = [{"do": "panel", "node": 0, "version": 0, "column": c} for c in range(4)] + [
        {"do": "scores"}
    ]
    views = [
        model.to_text(max_depth=2, **es),
        *(str(model.explain(X, y, node, **es)) for node in (0, 1, "all")),
        *(str(model.explain_row(row, **es)) for row in (X[:1], dict.fromkeys(X))),
        str(model.evaluate(X, y, **es)),
        str(model.cross_validate(X, y, 2, **es)),
        " ".join(model.rules(**es)["rule"]),
        in_the_picture(model.draw(highlight=X[:1], over=full, **es)),
        *map(in_the_picture, model.steps(X, y, **es)[:2]),
        on_the_page(model.report(X, y, test=(X, y), folds=2, **es).html),
        on_the_page(session.page()),
        *(on_the_page(session.handle(each)["html"]) for each in asked),
    ]
    for view in views:
        assert english_in(view) == set(), view[:200]


def test_nor_has_a_chart_an_exercise_or_a_marking(greek):
    X, y = greek
    model, problem = ID3Classifier(max_depth=3).fit(X, y), id3tree.exercise(lang="es")
    charts = [
        (id3tree.plot_gains, X, y),
        (id3tree.plot_split, X, y, "λ0"),
        (id3tree.plot_split, X, y, "ξ0"),
        (id3tree.plot_sizes, model.size_table(X, y, folds=2)),
        (id3tree.plot_regions, model, X, y),
        (id3tree.plot_impurity,),
    ]
    views = [
        in_the_chart(plot(*given, ax=Figure().subplots(), lang="es")) for plot, *given in charts
    ]
    marking = id3tree.check(X, y, tree=": φ", gains={"λ0": 0.5}, lang="es")
    assert (
        english_in(" ".join([*views, str(problem.question), str(problem.key), str(marking)]))
        == set()
    )


def test_spanish_numbers_and_that_each_thread_keeps_its_language(capsys):
    model = ID3Classifier().fit(*datasets.load_titanic())
    with ThreadPoolExecutor(4) as pool:
        lines = {*pool.map(lambda lang: model.to_text(lang=lang).split("\n")[0], ["en", "es"] * 20)}
    assert lines == {
        "all rows  (No: 1,490, Yes: 711)  [0]  Sex? gain 0.142",
        "todas las filas  (No: 1.490, Yes: 711)  [0]  ¿Sex? ganancia 0,142",
    }
    _load.__wrapped__("es")
    assert capsys.readouterr() == ("", "")
    with pytest.raises(ValueError, match="'en', 'es'"):
        model.to_text(lang="../es")


def test_a_tree_steered_in_spanish_is_recorded_in_english(greek):
    X, y = greek
    model = ID3Classifier(max_depth=2).fit(X, y)
    session = Session(model._tree, model._training(X, y, None), lang="es")
    change = {"do": "change", "how": "split", "node": 0, "version": 0}
    assert "error" not in session.handle(change | {"column": [*X].index("λ0"), "threshold": "0,25"})
    assert "λ0 <= 0.25" in session.tree.origin.options["start"]
    assert "threshold=0.25" in session.history.code
