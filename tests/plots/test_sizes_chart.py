"""The chart of error by size."""

import pandas as pd
import pytest
from matplotlib.figure import Figure

from id3tree import CompactTreeClassifier, datasets
from id3tree.plots.sizes import plot_sizes, save_sizes

TABLE = pd.DataFrame(
    {
        "training_error": [0.3, 0.2, 0.1],
        "cv_error": [0.3, 0.22, 0.25],
        "cv_error_se": 0.01,
        "cv_log_loss": [0.6, 0.5, 0.55],
        "chosen": [False, True, False],
    },
    index=pd.Index([1, 4, 9], name="leaves"),
)


def plotted(table):
    return plot_sizes(table, ax=Figure((7, 5), layout="constrained").subplots())


def test_both_errors_the_band_and_the_chosen_tree():
    ax = plotted(TABLE[::-1])
    lines = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert lines["Training"] == [[1, 0.3], [4, 0.2], [9, 0.1]]
    assert lines["Cross-validated ± 1 standard error"] == [[1, 0.3], [4, 0.22], [9, 0.25]]
    assert lines["Chosen: 4 leaves"] == [[4, 0.22]]
    band = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (band.min(), band.max()) == pytest.approx((0.21, 0.31))


def test_the_strip_has_the_cost_or_else_the_log_loss():
    for table, column in (TABLE, "cv_log_loss"), (TABLE.assign(cv_cost=[3, 1, 2]), "cv_cost"):
        assert list(plotted(table).child_axes[0].lines[0].get_ydata()) == list(table[column])


@pytest.mark.parametrize("table", [TABLE, TABLE[1:2], TABLE.set_axis([1, 30, 900])])
def test_nothing_is_cut_off(table):
    ax = plotted(table)
    ax.figure.draw_without_rendering()
    assert all(ax.figure.bbox.contains(*corner) for corner in ax.get_tightbbox().corners())
    assert ax.get_xscale() == ("log" if 900 in table.index else "linear")


def test_a_real_table_is_saved(tmp_path):
    X, y = datasets.load_titanic()
    save_sizes(CompactTreeClassifier().fit(X, y).size_table(X, y), tmp_path / "sizes.png")
    assert (tmp_path / "sizes.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("table", [None, TABLE[:0], TABLE.drop(columns="chosen")])
def test_another_table_is_refused(table):
    with pytest.raises(ValueError, match="result of size_table"):
        plot_sizes(table)
