"""The manual's recipe for data beyond one machine, and the `spark` dialect, in a local Spark."""

import os
import re
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from sql_engines import HOSTILE, assert_agree, three_learners
from tables import ROOT, random_table

from id3tree import ID3Classifier

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="pyspark comes with the `spark` extra")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as made:
            yield made


@pytest.fixture
def in_spark(spark, tmp_path):
    def score(model, X):
        X.to_parquet(tmp_path / "t.parquet", coerce_timestamps="us")
        spark.read.parquet(str(tmp_path / "t.parquet")).createOrReplaceTempView("t")
        return [row[0] for row in spark.sql(f"SELECT {model.to_sql('spark')} FROM t").collect()]

    return score


def test_the_recipe(spark):
    page = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"^```py\n(.*?)^```", page, re.M | re.S)
    made = {"spark": spark}
    exec(recipe, made)
    assert len(made["counts"]) < 1000 and made["counts"]["n"].sum() == 1_000_000
    scored = made["scored"].groupBy("income", "home", "repaid", "answer").count().toPandas()
    assert scored["answer"].tolist() == made["model"].predict(scored).tolist()
    assert scored["count"][scored["answer"] == scored["repaid"]].sum() > 990_000


@three_learners
def test_a_random_tree(in_spark, learner):
    X, y, _ = random_table(1, 90)
    X = X.astype({"n0": "float32"})
    holes = np.random.default_rng(0).random(X.shape) < 0.2
    assert_agree(learner(max_depth=4).fit(X, y), X.mask(holes), [in_spark])


def test_text(in_spark):
    values = [*HOSTILE, "${spark.app.name}", "Été", "ΟΔΟΣ", "İzmir", "Aa", "aa"]
    model = ID3Classifier().fit(pd.DataFrame({"x": values * 3}), values * 3)
    assert model.get_n_leaves() == len(values)
    rows = pd.DataFrame({"x": [*values, *(f" {value.upper()} " for value in values), None]})
    assert_agree(model, rows, [in_spark])


@pytest.mark.parametrize("zone", [None, "Asia/Kolkata"])
def test_times(in_spark, zone):
    X = pd.DataFrame({"x": pd.date_range("2024-01-01", periods=6, freq="1us", tz=zone)})
    assert_agree(ID3Classifier().fit(X, [0, 0, 1, 1, 0, 0]), X, [in_spark])
