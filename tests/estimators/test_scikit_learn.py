import joblib
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from tables import random_table

from id3tree import C45Classifier, CompactTreeClassifier, GainSelector, ID3Classifier, datasets

LEARNERS = [ID3Classifier, C45Classifier, CompactTreeClassifier]


@parametrize_with_checks([*(learner() for learner in LEARNERS), GainSelector(k=2)])
def test_estimator_contract(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_on_raw_columns():
    X, y = datasets.load_titanic()
    X, _, y, _ = train_test_split(X, y, random_state=0)
    pipeline = make_pipeline(GainSelector(), ID3Classifier())
    search = GridSearchCV(
        pipeline, {"gainselector__k": [1, 2], "id3classifier__max_depth": [0, 3]}, scoring="roc_auc"
    )
    assert search.fit(X, y).best_params_ == {"gainselector__k": 2, "id3classifier__max_depth": 3}


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("ensemble", [AdaBoostClassifier, BaggingClassifier])
def test_an_ensemble_beats_its_small_trees(learner, ensemble):
    X, X_test, y, y_test = train_test_split(*load_breast_cancer(return_X_y=True), random_state=0)
    model = ensemble(learner(max_depth=2), n_estimators=15, random_state=0).fit(X, y)
    assert model.score(X_test, y_test) > learner(max_depth=1).fit(X, y).score(X_test, y_test)


def test_joblib_with_memory_maps(tmp_path):
    X, y, _ = random_table(0)
    model = C45Classifier().fit(X, y)
    joblib.dump(model, tmp_path / "model")
    loaded = joblib.load(tmp_path / "model", mmap_mode="r")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


def test_selector_keeps_names_and_types_and_drops_identifiers():
    X, y = datasets.load_play_tennis()
    X.insert(0, "Day", [f"D{day}" for day in range(14)])
    selector = GainSelector(k=3).fit(X, y)
    assert selector.get_feature_names_out().tolist() == ["outlook", "humidity", "windy"]
    assert selector.transform(X.iloc[:, ::-1]).equals(X[["outlook", "humidity", "windy"]])
    assert GainSelector(k="all").fit(X, y).get_support().tolist() == [False, True, True, True, True]
