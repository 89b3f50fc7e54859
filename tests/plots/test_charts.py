"""The charts of the gains and of one split."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from tables import random_table

from id3tree import ID3Classifier, datasets, gain_table, plot_gains, plot_split
from id3tree.data.table import make_table
from id3tree.learners import ID3
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.plots.charts import save_gains
from id3tree.plots.profiles import profile

matplotlib.use("agg")


@pytest.fixture
def ax():
    return Figure().subplots()


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_gains_are_ranked_bars():
    ax = plot_gains(*datasets.load_titanic())
    pyplot.close(ax.figure)
    assert texts(ax.get_yticklabels()) == ["Sex", "Class", "Age"]
    assert [round(bar.get_width(), 4) for bar in ax.patches] == [0.1424, 0.0593, 0.0064]
    assert ax.yaxis_inverted()


def test_a_ready_table_is_taken_and_cut_to_its_top(ax):
    assert plot_gains(gain_table(*datasets.load_play_tennis()), ax=ax, top=2) is ax
    assert texts(ax.get_yticklabels()) == ["outlook", "humidity"]
    assert "2 of 4 columns" in ax.get_xlabel()


@pytest.mark.filterwarnings("ignore:.*identifier")
def test_an_identifier_is_marked_unless_it_is_kept(ax):
    X, y = datasets.load_play_tennis()
    X["day"] = [f"D{day}" for day in range(14)]
    assert texts(plot_gains(X, y, ax=ax).texts)[-1] == "0.940 (identifier)"
    ax.clear()
    assert texts(plot_gains(X, y, ax=ax, identifiers="keep").texts)[0] == "0.940"


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_saving_opens_no_window(tmp_path, suffix, start):
    before = pyplot.get_fignums()
    save_gains(gain_table(*datasets.load_play_tennis()), tmp_path / f"gains.{suffix}")
    assert (tmp_path / f"gains.{suffix}").read_bytes().startswith(start)
    assert pyplot.get_fignums() == before


def test_the_area_of_a_tile_is_its_rows(ax):
    assert plot_split(*datasets.load_titanic(), "Sex", ax=ax) is ax
    areas = np.array([tile.get_width() * tile.get_height() for tile in ax.patches])
    assert areas / areas.sum() * 2201 == pytest.approx([126, 344, 1364, 367])
    assert texts(ax.get_yticklabels()) == ["Female", "Male"]
    assert ax.get_title("left") == "Sex: gain 0.142 bits"


def test_a_mosaic_pools_rare_values_and_shows_missing_ones(ax):
    X = pd.DataFrame({"c": [f"v{i}" for i in range(40)] * 2 + [None] * 3})
    plot_split(X, np.arange(83) % 2, "c", ax=ax)
    assert texts(ax.get_yticklabels())[-2:] == ["(28 more)", "(missing)"]


@pytest.mark.parametrize("seed", range(4))
def test_the_curve_peaks_at_the_cut_and_no_bar_straddles_it(seed, ax):
    X, y, weights = random_table(seed)
    best = gain_table(X, y, sample_weight=weights).loc["n0"]
    plot_split(X, y, "n0", sample_weight=weights, ax=ax)
    assert ax.child_axes[0].lines[0].get_ydata().max() == pytest.approx(best["gain"])
    assert ax.lines[0].get_xdata()[0] == best["threshold"]

    found = Candidates(TreeBuilder(ID3(), make_table(X[["n0"]], y, weights)))
    chart = profile(found, 0, best["threshold"], 10)
    below = chart.counts[chart.edges[1:] <= best["threshold"]].sum()
    assert below == weights[X["n0"] <= best["threshold"]].sum()
    assert chart.counts.sum() + chart.missing == weights.sum()


@pytest.mark.parametrize(
    "column",
    [
        [1.0] * 4,
        [np.nan] * 4,
        [1, 1, np.nan, np.nan],
        [1e-200, 2e-200, 3e-200, 4e-200],
        [-1e100, 0, 1, 1e100],
        pd.date_range("2024-01-01", periods=4, tz="UTC"),
    ],
)
def test_odd_columns_are_drawn(column, ax):
    plot_split(pd.DataFrame({"x": column}), [0, 0, 1, 1], 0, ax=ax).figure.draw_without_rendering()
    assert ax.patches


def test_text_is_not_read_as_math(ax):
    names = ["$\\bad{$", "_hidden"]
    X, y = pd.DataFrame({names[0]: names}), pd.Series(names, name=names[0])
    plot_split(X, y, names[0], ax=ax).figure.draw_without_rendering()
    assert texts(ax.get_legend().get_texts()) == texts(ax.get_yticklabels()) == names
    plot_gains(X, y, ax=Figure().subplots()).figure.draw_without_rendering()


def test_bad_input_is_named(tmp_path):
    X, y = datasets.load_play_tennis()
    with pytest.raises(ValueError, match="Did you mean 'outlook'"):
        plot_split(X, y, "Outlok")
    with pytest.raises(ValueError, match="no column 4"):
        plot_split(X, y, 4)
    with pytest.raises(ValueError, match="Give X and y"):
        plot_gains(X)
    with pytest.raises(ValueError, match=r"\.svg, \.png"):
        save_gains(gain_table(X, y), tmp_path / "gains.txt")


def test_numbers_too_large_for_an_axis_are_named():
    X = pd.DataFrame({"debt": [-1.7e308, 1.7e308, 0, 1]})
    with pytest.raises(ValueError, match=r"'debt' has numbers past 1e\+300"):
        plot_split(X, [0, 1, 0, 1], "debt")


def test_the_last_day_of_the_calendar(tmp_path):
    X = pd.DataFrame({"end": np.array(["2020-01-01", "9999-12-31"] * 6, "datetime64[us]")})
    plot_split(X, [*"ab" * 6], "end").figure.savefig(tmp_path / "end.png")
    assert "9999-12-31" in ID3Classifier().fit(X, [*"ab" * 6]).report(X, [*"ab" * 6]).html


def test_a_split_on_being_missing_is_named():
    X = pd.DataFrame({"x": [1, 2, 3, 4, np.nan, np.nan]})
    assert "known against missing" in plot_split(X, [*"aaaabb"], "x").get_title("left")
