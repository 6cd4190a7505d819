"""ciyi.spark on a cluster of two executor processes, one of which is killed midway."""

import runpy
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession

import ciyi
import ciyi.spark
import cwn
from process import ciyi as command
from setting import ROOT


@pytest.fixture
def spark(monkeypatch, tmp_path):
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    # Workers must get the model from Spark, and not from this machine's cache.
    options = {
        "spark.executorEnv.HF_HUB_CACHE": str(tmp_path),
        "spark.executorEnv.HF_HUB_OFFLINE": "1",
    }
    options |= {"spark.ui.enabled": "false", "spark.local.dir": str(tmp_path)}
    with (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config(map=options)
        .getOrCreate() as spark
    ):
        yield spark


def executors():
    children = psutil.Process().children(recursive=True)
    return [
        p for p in children if p.name() == "java" and "ExecutorBackend" in " ".join(p.cmdline())
    ]


def test_results_equal_one_processs(spark, sense_workspace, data, tmp_path, monkeypatch):
    texts = [*cwn.examples(data, 119), "她在彈<鋼琴>。"]
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    for part in range(8):
        pq.write_table(pa.table({"text": texts[part::8]}), source / f"{part}.parquet")
    spark.conf.set("spark.sql.files.maxPartitionBytes", "1m")

    monkeypatch.setenv("CIYI_WORKSPACE", str(sense_workspace))
    monkeypatch.setattr(sys, "argv", ["", str(source), str(out)])
    runpy.run_path(str(ROOT / "examples" / "spark_tag.py"))
    trained = command(tmp_path / "ws", "train", out, "--pretokenized", "--unit=word", "--json")
    assert trained.json()["corpus"]["tokens"] == sum(map(len, ciyi.segment(texts)))

    tracker = spark.sparkContext.statusTracker()

    def is_midway():
        stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
        return any(0 < stage.numCompletedTasks < stage.numTasks - 2 for stage in stages)

    embedded = ciyi.spark.embed(spark.read.parquet(str(out)))
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(embedded.toArrow)
        while not is_midway():
            assert not job.done(), job.exception()
            time.sleep(0.02)
        [victim, _] = executors()
        victim.kill()
        rows = job.result().to_pydict()

    assert sorted(rows["text"]) == sorted(texts)
    assert rows["tokens"] == ciyi.segment(rows["text"])
    np.testing.assert_array_equal(
        rows["vector"], ciyi.Encoder(workspace=sense_workspace).embed(rows["text"])
    )
    for theirs, ours in zip(rows["senses"], ciyi.Workspace().tag(rows["text"]), strict=True):
        assert [(w["start"], w["sense"]) for w in theirs] == [
            (w["start"], w["sense"]) for w in ours
        ]
        assert [w["confidence"] for w in theirs] == pytest.approx(
            [w["confidence"] for w in ours], abs=1e-5
        )
    assert any(word["sense"] for words in rows["senses"] for word in words)
