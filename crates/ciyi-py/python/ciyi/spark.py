"""Segmentation, embedding and sense tagging of Spark DataFrames. Install `ciyi[spark]`.

Each function adds a column. A null is read as blank text. The model and the sense vectors reach
the workers through Spark's archives, and each Python worker opens them once.
"""

import atexit
import hashlib
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Literal

import pyarrow as pa
from pyspark import SparkContext, SparkFiles, TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

import ciyi
from ciyi import _ciyi

_SENSE = [("sense", pa.string()), ("confidence", pa.float32())]
_PLACE = [("word", pa.string()), ("start", pa.int32()), ("end", pa.int32())]
_TAGS = pa.list_(pa.struct([*_PLACE, *_SENSE, ("runners_up", pa.list_(pa.struct(_SENSE)))]))
_MODEL_FILES = [
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
]


def segment(
    df: DataFrame,
    column: str = "text",
    output: str = "tokens",
    *,
    unit: ciyi.Unit = "word",
    keep_script: bool = False,
    user_words: Sequence[str] = (),
) -> DataFrame:
    """Adds each text's tokens. `ciyi train --pretokenized` reads `tokens` from Parquet."""
    kind = pa.list_(pa.string())

    def tokens(texts: list[str]) -> pa.Array:
        return pa.array(
            ciyi.segment(texts, unit, keep_script=keep_script, user_words=user_words), kind
        )

    return _with_column(df, column, output, kind, tokens)


def embed(
    df: DataFrame,
    column: str = "text",
    output: str = "vector",
    *,
    model: str | PathLike[str] | None = None,
    precision: Literal["int8", "f32"] = "int8",
) -> DataFrame:
    """Adds the vector of each sentence's first <marked> word."""
    archive = _share_model(df, _ciyi.model_folder(model))

    def vectors(texts: list[str]) -> pa.Array:
        rows = _encoder(archive, precision).embed(texts)
        offsets = pa.array(range(0, rows.size + 1, rows.shape[1]), pa.int32())
        return pa.ListArray.from_arrays(offsets, rows.ravel())

    return _with_column(df, column, output, pa.list_(pa.float32()), vectors)


def tag(
    df: DataFrame, workspace: ciyi.Workspace, column: str = "text", output: str = "senses"
) -> DataFrame:
    """Adds the senses of each sentence's words, as `Workspace.tag` gives them."""
    files, model = workspace.tagger_files()
    archives = _share(df.sparkSession.sparkContext, workspace.path, files), _share_model(df, model)
    return _with_column(
        df, column, output, _TAGS, lambda texts: pa.array(_tagger(*archives).tag(texts), _TAGS)
    )


def _with_column(
    df: DataFrame,
    column: str,
    output: str,
    kind: pa.DataType,
    compute: Callable[[list[str]], pa.Array],
) -> DataFrame:
    if column not in df.columns or output in df.columns:
        raise ValueError(f"the DataFrame must have the column {column}, and not yet {output}")

    def extend(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        ciyi.set_threads(task.cpus() if task else 0)
        for batch in batches:
            yield batch.append_column(
                output, compute(batch.column(column).fill_null("").to_pylist())
            )

    return df.mapInArrow(
        extend, StructType([*df.schema, StructField(output, from_arrow_type(kind))])
    )


def _share_model(df: DataFrame, folder: Path) -> str:
    files = [folder / name for name in _MODEL_FILES if (folder / name).exists()]
    return _share(df.sparkSession.sparkContext, folder, files)


def _share(spark: SparkContext, root: Path, files: list[Path]) -> str:
    """Sends files to every executor, once for each version of them, and names their folder."""
    versions = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    name = f"ciyi-{hashlib.sha256(repr(versions).encode()).hexdigest()[:16]}.tar"
    if not any(archive.endswith(name) for archive in spark.listArchives):
        # It has to outlive this call: an executor that starts later fetches it then.
        folder = Path(tempfile.mkdtemp(prefix="ciyi-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        with tarfile.open(folder / name, "w", dereference=True) as archive:
            for file in files:
                archive.add(file, file.relative_to(root).as_posix())
        spark.addArchive(str(folder / name))
    return name


@cache
def _encoder(model: str, precision: Literal["int8", "f32"]) -> ciyi.Encoder:
    return ciyi.Encoder(SparkFiles.get(model), precision, workspace=SparkFiles.get(model))


@cache
def _tagger(workspace: str, model: str) -> ciyi.Tagger:
    return ciyi.Tagger(SparkFiles.get(workspace), SparkFiles.get(model))
