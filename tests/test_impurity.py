"""The formulas, against SciPy and the textbooks."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from id3tree import ID3Classifier, datasets, impurity
from id3tree.engine.running_impurity import from_terms, term


@pytest.mark.parametrize("seed", range(20))
def test_entropy_and_gain_are_those_of_other_libraries(seed):
    table = np.random.default_rng(seed).integers(0, 6, (4, 3))
    counts = table.sum(axis=0).astype(float)
    assert impurity.entropy(counts) == pytest.approx(stats.entropy(counts, base=2))
    bits = mutual_info_score(None, None, contingency=table) / np.log(2)
    assert impurity.information_gain(counts, table.astype(float)) == pytest.approx(bits)


@pytest.mark.parametrize("measure", [impurity.ENTROPY, impurity.GINI])
@pytest.mark.parametrize("seed", range(10))
def test_the_scans_running_form_is_the_same_formula(measure, seed):
    counts = np.random.default_rng(seed).integers(0, 40_000, 5) / (1 + seed % 2)
    running = from_terms(measure, counts.sum(), sum(term(measure, count) for count in counts))
    assert running / counts.sum() == pytest.approx(impurity.impurity(measure, counts))


def test_round_cases_are_exact():
    assert impurity.entropy(np.array([7.0, 7.0])) == 1
    assert impurity.entropy(np.array([0.0, 3.0])) == impurity.gini(np.zeros(2)) == 0
    assert impurity.gini(np.array([9.0, 5.0])) == pytest.approx(0.459, abs=5e-4)


def test_the_learner_really_calls_them(uncompiled, monkeypatch):
    monkeypatch.setattr(impurity, "entropy", impurity.gini)
    root = ID3Classifier().fit(*datasets.load_play_tennis()).root_
    assert root.gain == pytest.approx(0.459 - 0.343, abs=1e-3)
