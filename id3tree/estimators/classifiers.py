"""The three classifiers: their names, options and defaults."""

from dataclasses import dataclass
from typing import Any

from id3tree.estimators.base import TreeClassifier
from id3tree.learners import C45, ID3, Compact
from id3tree.utils.files import FilePath


@dataclass(kw_only=True, repr=False, eq=False)
class ID3Classifier(TreeClassifier):
    """The textbook tree: the highest gain, one branch for each value, and no pruning.

    Parameters
    ----------
    criterion : "gain", "gain_ratio", "gini" or "error"
        What columns are ranked by. "entropy" means "gain", and "error" is misclassification error.
    splits : "multiway" or "binary"
        A branch for each of a category's values, or two groups of them as in CART.
    missing : "branch" or "fractional"
        Whether a missing value takes one branch, or is shared among them all.
    max_depth : int, optional
    max_leaf_nodes : int, optional
        Make the best splits first, skipping any that would give more leaves than this.
    min_samples_leaf : number, optional
        The fewest rows for a branch. A category's rarer values go to "other".
    min_weight_fraction_leaf : float
        The same, as a part of the whole table's weight. This one does count class weights.
    min_gain : float
        The least gain, in bits, that a split must have.
    start : str, optional
        A column's name or an outline. The tree begins so, and the learner does the rest.
    positive : a class, optional
        The class of interest, whose rate the views lead with.
    costs : dict or DataFrame, optional
        The cost of missing each class (1 if not given), or a table of true class by answer. A leaf
        gives the answer of least expected cost. Probabilities stay the true ones.
    class_weight : dict or "balanced", optional
        Changes gains and answers, but not minimum sizes or the counts shown.
    categorical_features : names, positions, a mask or "all", optional
        Further columns to treat as categories.
    identifiers : "auto" or "keep"
        Whether to set aside columns such as `Id`. `ignored_features_` lists them.
    n_jobs : int, optional
        Threads. By default, large tables use every core.

    Examples
    --------
    >>> from id3tree.datasets import load_play_tennis
    >>> model = ID3Classifier().fit(*load_play_tennis())
    >>> model.predict([{"outlook": "sunny", "humidity": "normal", "windy": True}]).tolist()
    ['yes']
    """

    _learner = ID3

    criterion: str = "gain"
    splits: str = "multiway"
    missing: str = "branch"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_leaf: float | None = None
    min_weight_fraction_leaf: float = 0.0
    min_gain: float = 0.0
    start: str | None = None
    positive: Any = None
    costs: Any = None
    class_weight: Any = None
    categorical_features: Any = None
    identifiers: str = "auto"
    n_jobs: int | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class C45Classifier(TreeClassifier):
    """C4.5 as Weka's J48 does it: gain ratio, shared missing values and pessimistic pruning.

    Parameters
    ----------
    confidence : float, above 0 and at most 0.5
        Lower values prune more.
    min_cases : number
        A test needs two branches with this many rows.
    pruning : bool
    max_depth, start, positive, costs, class_weight, categorical_features, identifiers, n_jobs
        As for `ID3Classifier`.

    Examples
    --------
    >>> from id3tree.datasets import load_contact_lenses
    >>> C45Classifier().fit(*load_contact_lenses()).get_n_leaves()
    4
    """

    _learner = C45

    confidence: float = 0.25
    min_cases: float = 2
    pruning: bool = True
    max_depth: int | None = None
    start: str | None = None
    positive: Any = None
    costs: Any = None
    class_weight: Any = None
    categorical_features: Any = None
    identifiers: str = "auto"
    n_jobs: int | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class CompactTreeClassifier(TreeClassifier):
    """A small tree that predicts well. It groups values, and chooses its own size.

    Parameters
    ----------
    max_leaf_nodes : int, optional
        A budget: the best tree that it finds with at most this many leaves.
    min_samples_leaf : number, optional
        No leaf holds fewer rows.
    objective : "auto", "accuracy" or "log_loss"
        What the size is chosen for. "auto" is cost under `costs`, log loss under `positive`, and
        otherwise accuracy, unless that would leave a bare leaf on a rare class. `objective_` says
        which was used.
    monotonic_cst : dict by column, or one sign for each column, optional
        For two classes. With 1, the probability of `positive`, or else of the second class, never
        falls as the column rises, whatever the rest of the row. With -1 it never rises.
    missing, max_depth, start, positive, costs, class_weight, categorical_features, identifiers
        As for `ID3Classifier`.
    n_jobs
        As for `ID3Classifier`.

    Examples
    --------
    >>> from id3tree.datasets import load_titanic
    >>> CompactTreeClassifier(max_leaf_nodes=3).fit(*load_titanic()).get_n_leaves()
    3
    """

    _learner = Compact

    max_leaf_nodes: int | None = None
    min_samples_leaf: float | None = None
    objective: str = "auto"
    monotonic_cst: Any = None
    missing: str = "branch"
    max_depth: int | None = None
    start: str | None = None
    positive: Any = None
    costs: Any = None
    class_weight: Any = None
    categorical_features: Any = None
    identifiers: str = "auto"
    n_jobs: int | None = None

    @property
    def objective_(self) -> str:
        """What the size was chosen for: "accuracy", "cost" or "log_loss"."""
        sizing = self._tree.origin.sizing
        return sizing.objective if sizing else "accuracy"


def load(path: FilePath) -> TreeClassifier:
    """Open a model that `save` wrote, in this release or any earlier one.

    Nothing in the file is run. A damaged file raises a ValueError that names the fault.
    """
    from id3tree.export import model_file

    tree = model_file.load(path)
    kinds = {
        kind._learner.name: kind for kind in (ID3Classifier, C45Classifier, CompactTreeClassifier)
    }
    return kinds[tree.origin.learner]().set_params(**tree.origin.options)._adopt(tree)
