"""The chart of a tree's regions on two columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from id3tree.data.columns import as_codes, natural_order
from id3tree.data.frame import Frame, listed, place_of
from id3tree.data.rows import NEW, find_columns, read_rows
from id3tree.data.schema import Feature, Schema
from id3tree.data.targets import as_column, as_weights, known_labels
from id3tree.engine.route import Rows, cell
from id3tree.plots.canvas import add_legend, chart, literally, new_axes, show_dates
from id3tree.plots.palette import INK, MUTED, class_colors, leaf_fill, tint
from id3tree.plots.profiles import DAY, FAR
from id3tree.text.names import shortened_apart
from id3tree.text.words import literal, quantity, series, shortened
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array, Floats
from id3tree.utils.language import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HEIGHT = 5.2
MOST_POINTS, MOST_VALUES, MOST_EDGES = 5_000, 40, 1_500
# A region that is smaller than this part of the chart, either way, has no room for its id.
LEAST_SIDE = 0.035


class Scale(NamedTuple):
    """One column as an axis, cut into the bands within which the tree cannot tell rows apart."""

    place: int
    feature: Feature
    # On the chart, where a category's value has its code and a date is in days.
    edges: Floats
    # A value that lies in each band, as the tree tests it.
    samples: Floats

    @property
    def unit(self) -> float:
        return DAY if self.feature.kind == "date" else 1.0


def plot_regions(
    model: Any,
    X: Any,
    y: Any,
    features: Sequence[Any] | None = None,
    *,
    ax: "Axes | None" = None,
    sample_weight: Any = None,
    colors: Any = None,
    lang: str = "en",
) -> "Axes":
    """Each leaf's region on two columns, in the leaf's colour and with its id, under the rows.

    `features` names the two columns. By default they are the two that gain most in the tree. Any
    other column that the tree tests is held at its median or commonest value, as the title says.
    """
    tree: Tree = model._tree
    frame, places = Frame(X), _two_columns(tree, features)
    if frame.n_rows == 0:
        raise ValueError("X has no rows to plot.")
    weights = as_weights(sample_weight, frame.n_rows, frame.index)
    labels = known_labels(as_column(y, "y", frame.n_rows, frame.index), tree.schema.labels)
    kept, needed = np.flatnonzero(weights), sorted({*places, *tree.tested})
    schema = _with_values(tree.schema, frame, places)
    rows = read_rows(frame, schema, needed)
    cells = {place: cell(rows, kept, place) for place in needed}
    across, up = (_scale(tree, place, schema.features[place], cells[place]) for place in places)
    held = {
        p: _typical(schema.features[p], cells[p], weights[kept]) for p in needed if p not in places
    }
    palette = class_colors(tree.schema.labels, colors)

    with chart(ax or new_axes(HEIGHT), lang) as ax:
        _paint(ax, tree, across, up, _nodes(tree, across, up, held), palette)
        _scatter(
            ax,
            [(each, cells[each.place]) for each in (across, up)],
            labels[kept],
            weights[kept],
            palette,
        )
        _label(ax.xaxis, across)
        _label(ax.yaxis, up)
        if held:
            values = [_held_at(schema.features[place], value) for place, value in held.items()]
            title = tr("With {values}", values=series(values, most=3))
            ax.set_title(title, loc="left", fontsize="medium", wrap=True, **literally())
        add_legend(ax, tree.schema, tree.counts[0], palette)
    return ax


def _two_columns(tree: Tree, features: Sequence[Any] | None) -> list[int]:
    names = tree.schema.names
    if features is None:
        usable = [place for place, each in enumerate(tree.schema.features) if not each.ignored]
        places = sorted(
            sorted(usable, key=lambda p: (-tree.importances[p], p not in tree.tested))[:2]
        )
    else:
        given = [features] if isinstance(features, str) else features
        places = [place_of(name, names, or_position=True) for name in given]
    if len({*places}) != 2 or len(places) != 2:
        raise ValueError(
            f"Regions need two different columns; got {listed(names[p] for p in places)}."
        )
    return places


def _with_values(schema: Schema, frame: Frame, places: list[int]) -> Schema:
    """A model keeps no values of a category that it does not test, so they come from the rows."""
    features = list(schema.features)
    for place, source in zip(places, find_columns(frame, schema, places), strict=True):
        if features[place].is_category and not features[place].values:
            _, values = as_codes(frame.column(source), features[place].name)
            in_order = tuple(values[code] for code in natural_order(values))
            features[place] = replace(features[place], values=in_order)
    return replace(schema, features=tuple(features))


def _scale(tree: Tree, place: int, feature: Feature, cells: Floats) -> Scale:
    if feature.is_category:
        if not 0 < len(feature.values) <= MOST_VALUES:
            raise ValueError(
                f"Column {feature.name!r} has {len(feature.values):,} values, and an axis takes 1 "
                f"to {MOST_VALUES}. Choose other `features`."
            )
        codes = np.arange(len(feature.values), dtype=float)
        return Scale(place, feature, np.append(codes, len(codes)) - 0.5, codes)
    known = cells[abs(cells) < FAR]
    if len(known) == 0:
        raise ValueError(f"Column {feature.name!r} has no numbers to plot.")
    margin = np.ptp(known) / 25 or abs(known[0]) / 100 or 1
    low, high = known.min() - margin, known.max() + margin
    cuts = np.unique(tree.splits["threshold"][tree.splits["feature"] == place])
    edges = np.concatenate([[low], cuts[(low < cuts) & (cuts < high)], [high]])
    if len(edges) > MOST_EDGES:  # They are finer than pixels.
        edges = np.linspace(low, high, MOST_EDGES)
    # A band includes its upper edge, since a threshold takes the ≤ branch.
    scale = Scale(place, feature, edges, edges[1:])
    return scale._replace(edges=edges / scale.unit)


def _typical(feature: Feature, cells: Floats, weights: Floats) -> float:
    is_known = ~np.isnan(cells) & ~((cells == NEW) & feature.is_category)
    if not is_known.any():
        return np.nan
    values, places = np.unique(cells[is_known], return_inverse=True)
    sizes = np.bincount(places, weights[is_known])
    return values[
        sizes.argmax() if feature.is_category else sizes.cumsum().searchsorted(sizes.sum() / 2)
    ]


def _held_at(feature: Feature, value: float) -> str:
    name = shortened(literal(feature.name), 24)
    if np.isnan(value):
        return f"{name} = {tr('missing')}"
    text = literal(feature.values[int(value)]) if feature.is_category else quantity(feature, value)
    return f"{name} = {shortened(text, 24)}"


def _nodes(tree: Tree, across: Scale, up: Scale, held: dict[int, float]) -> Array:
    """The node that each patch of the chart belongs to, by row and column."""
    order, ends = [across.place, up.place, *held], []
    places = np.zeros(len(tree.schema.features), np.int64)
    places[order] = np.arange(len(order))
    line = np.tile([0.0, 0.0, *held.values()], (len(across.samples), 1))
    line[:, 0] = across.samples
    for line[:, 1] in up.samples:
        ends.append(Prediction(tree, Rows.of(line.copy(), places)).ends)
    return np.array(ends)


def _paint(
    ax: "Axes", tree: Tree, across: Scale, up: Scale, nodes: Array, palette: list[str]
) -> None:
    from matplotlib.colors import to_rgb
    from matplotlib.patheffects import withStroke
    from scipy import ndimage

    xs, ys, halo = across.edges, up.edges, withStroke(linewidth=2, foreground="white")
    ids, patches = np.unique(nodes, return_inverse=True)
    # A little paler than in the picture, so that the rows stand out.
    fills = np.array([to_rgb(tint(leaf_fill(tree, node, palette), 0.7)) for node in ids])
    ax.pcolormesh(xs, ys, fills[patches.reshape(nodes.shape)], rasterized=nodes.size > 2_000)
    row, column = np.nonzero(nodes[:, 1:] != nodes[:, :-1])
    ax.vlines(xs[column + 1], ys[row], ys[row + 1], MUTED, linewidth=0.8)
    row, column = np.nonzero(nodes[1:] != nodes[:-1])
    ax.hlines(ys[row + 1], xs[column], xs[column + 1], MUTED, linewidth=0.8)
    for node, (rows, columns) in zip(
        ids, ndimage.find_objects(patches.reshape(nodes.shape) + 1), strict=True
    ):
        left, right, low, high = xs[columns.start], xs[columns.stop], ys[rows.start], ys[rows.stop]
        if min((right - left) / np.ptp(xs), (high - low) / np.ptp(ys)) >= LEAST_SIDE:
            corner: dict[str, Any] = {
                "textcoords": "offset points",
                "va": "top",
                "fontsize": "small",
                "zorder": 4,
            }
            ax.annotate(f"#{node}", (left, high), (2, -2), color=INK, path_effects=[halo], **corner)
    ax.set(xlim=xs[[0, -1]], ylim=ys[[0, -1]])


def _scatter(
    ax: "Axes",
    columns: list[tuple[Scale, Floats]],
    labels: Array,
    weights: Floats,
    palette: list[str],
) -> None:
    rng, points = np.random.default_rng(0), []
    for scale, cells in columns:
        if scale.feature.is_category:
            # Rows with the same value are spread over its band.
            cells = np.where(cells == NEW, np.nan, cells) + rng.uniform(-0.3, 0.3, len(cells))
        points.append(cells / scale.unit)
    shown = rng.permutation(
        np.flatnonzero((abs(np.array(points)) < FAR).all(axis=0) & (labels >= 0))
    )[:MOST_POINTS]
    area = np.clip(12_000 / max(len(shown), 1), 6, 40) * np.minimum(
        weights[shown] / weights.mean(), 20
    )
    colors = [palette[label] for label in labels[shown]]
    ax.scatter(
        points[0][shown],
        points[1][shown],
        area,
        colors,
        edgecolors="white",
        linewidths=0.5,
        zorder=3,
    )


def _label(axis: Any, scale: Scale) -> None:
    feature = scale.feature
    axis.set_label_text(shortened(literal(feature.name), 50), **literally())
    if feature.is_category:
        names = shortened_apart([*map(literal, feature.values)], 20)
        is_crowded = axis.axis_name == "x" and sum(map(len, names)) > 50
        axis.set_ticks(scale.samples, names, rotation=90 * is_crowded, **literally())
    elif feature.kind == "date":
        show_dates(axis)
