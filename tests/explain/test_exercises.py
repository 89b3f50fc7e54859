import naive
import numpy as np
import pytest

from id3tree import ID3Classifier, check, exercise, exercises


@pytest.mark.parametrize(
    "shape", [(12, 4, 2), (6, 2, 1), (8, 3, 3), (14, 4, 3), (20, 8, 4), (50, 3, 2)]
)
@pytest.mark.parametrize("seed", range(8))
def test_the_naive_learner_finds_one_clear_tree_of_that_depth(shape, seed):
    problem = exercise(*shape, random_state=seed)
    X, y = problem.X, problem.y
    assert X.shape == shape[:2]
    assert X.nunique().min() > 1
    learner, nodes = naive.Learner(dict.fromkeys(X, False)), [naive.learn(X, y, np.ones(len(y)))]
    for node in nodes:
        nodes += node["children"]
        if not node["children"]:
            assert len(naive.counts(node["examples"])) == 1
            continue
        assert len(node["children"]) == X[node["split"]["name"]].nunique()
        splits = (learner.best_split(node["examples"], name) for name in X)
        gains = sorted([0, *(split["gain"] for split in splits if split)])
        assert gains[-1] - gains[-2] > 0.0199
    assert nodes[-1]["depth"] == shape[2]


def test_the_question_keeps_the_answer_back_and_the_keys_tree_is_marked_right():
    problem = exercise(random_state=3)
    assert str(problem.key) == str(exercise(random_state=3).key)
    assert "→" not in str(problem.question)
    tree = str(problem.key).split("The tree\n========\n\n")[1].split("\n\n")[0]
    assert check(problem.X, problem.y, tree=tree)


def test_variants_have_other_trees_and_the_first_few_other_roots():
    models = [ID3Classifier().fit(each.X, each.y) for each in exercises(12, subject="car")]
    assert len({each.root_.feature for each in models[:4]}) == 4
    assert len({tuple(each.rules()["rule"] + each.rules()["prediction"]) for each in models}) == 12


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"depth": 5}, "needs 5 columns"),
        ({"rows": 2}, "needs over 2 rows"),
        ({"rows": 4, "depth": 3}, "No table was found"),
        ({"rows": 10**6}, "from 1 to 50"),
        ({"depth": 0}, "`depth` must"),
        ({"subject": "golf"}, "picnic"),
        ({"variants": 9, "columns": 1, "depth": 1}, "Only 3 different trees"),
    ],
)
def test_an_impossible_request_is_refused(options, fault):
    with pytest.raises(ValueError, match=fault):
        exercises(**{"variants": 1} | options)
