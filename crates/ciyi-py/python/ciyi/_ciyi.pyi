from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
_Json: TypeAlias = dict[str, Any]
_Term: TypeAlias = str | NDArray[np.float32]
_Method: TypeAlias = Literal["paper", "best"]
_Precision: TypeAlias = Literal["int8", "f32"]
_Queue: TypeAlias = Literal["suggested", "doubted", "disputed", "accepted", "rejected"]

def main() -> int: ...
def set_threads(threads: int) -> None: ...
def model_folder(model: _Path | None) -> Path: ...
def segment_lines(
    lines: Sequence[str], unit: str, keep_script: bool, user_words: Sequence[str]
) -> list[list[str]]: ...

class Encoder:
    def __new__(
        cls,
        model: _Path | None = None,
        precision: _Precision = "int8",
        *,
        workspace: _Path | None = None,
    ) -> Encoder: ...
    def embed(self, sentences: Sequence[str]) -> NDArray[np.float32]: ...

class Tagger:
    def __new__(cls, workspace: _Path, model: str) -> Tagger: ...
    def tag(self, sentences: Sequence[str]) -> list[list[_Json]]: ...

class Model:
    def __len__(self) -> int: ...
    def words(self) -> list[str]: ...
    def find(self, word: str) -> int | None: ...
    def matrix(self) -> NDArray[np.float32]: ...
    def direction(self, word: str) -> NDArray[np.float32]: ...
    def similarity(self, first: str, second: str) -> float: ...
    def doesnt_match(self, words: Sequence[str]) -> str: ...
    def most_similar(
        self, positive: Sequence[_Term], negative: Sequence[_Term], n: int
    ) -> list[tuple[str, float]]: ...
    def near(self, query: str, n: int) -> _Json: ...
    def svg(self, query: str, n: int, dimensions: int) -> str: ...

class Reviewer:
    @property
    def name(self) -> str: ...
    def accept(
        self, hyponym: str, hypernym: str, *, note: str = "", confidence: float | None = None
    ) -> _Json: ...
    def reject(
        self,
        hyponym: str,
        hypernym: str,
        *,
        not_a_kind: bool = False,
        synonyms: bool = False,
        note: str = "",
        confidence: float | None = None,
    ) -> _Json: ...
    def reverse(
        self, hyponym: str, hypernym: str, *, note: str = "", confidence: float | None = None
    ) -> _Json: ...
    def move(
        self,
        hyponym: str,
        hypernym: str,
        new_hyponym: str,
        new_hypernym: str,
        *,
        note: str = "",
        confidence: float | None = None,
    ) -> _Json: ...
    def define(
        self,
        word: str = "",
        definition: str | None = None,
        *,
        sense: str | None = None,
        examples: Sequence[str] | None = None,
        add_examples: Sequence[str] | None = None,
        pos: str | None = None,
        hypernym: str | None = None,
    ) -> _Json: ...
    def undo(self, batch: str | None = None) -> _Json: ...
    def redo(self, batch: str | None = None) -> _Json: ...
    def import_decisions(
        self, path: _Path, *, encoding: str | None = None, skip_invalid: bool = False
    ) -> _Json: ...

class Workspace:
    def __init__(self, path: _Path | None = None, *, lexicon: str | None = None) -> None: ...
    @property
    def path(self) -> Path: ...
    def info(self) -> _Json: ...
    def remove(
        self,
        kind: Literal["corpus", "model", "lexicon", "senses", "dictionary"],
        name: str | None = None,
        *,
        force: bool = False,
    ) -> _Json: ...
    def train(
        self,
        corpus: _Path | Sequence[_Path],
        unit: str | Sequence[str] | None = None,
        *,
        name: str | None = None,
        user_dict: _Path | None = None,
        encoding: str | None = None,
        skip_invalid: bool = False,
        defaults: bool = False,
        force: bool = False,
        **settings: float,
    ) -> _Json: ...
    def blend(
        self,
        name: str | None = None,
        *,
        model: _Path | None = None,
        defaults: bool = False,
        force: bool = False,
    ) -> _Json: ...
    def import_vectors(
        self,
        path: _Path,
        name: str,
        *,
        encoding: str | None = None,
        skip_invalid: bool = False,
        force: bool = False,
    ) -> _Json: ...
    def export_vectors(
        self, name: str, path: _Path, *, binary: bool = False, force: bool = False
    ) -> _Json: ...
    def _model(self, name: str | None) -> Model: ...
    def concordance(
        self, word: str, n: int = 20, page: int = 1, *, name: str | None = None
    ) -> _Json: ...
    def import_wordnet(
        self,
        path: _Path,
        *,
        name: str | None = None,
        encoding: str | None = None,
        skip_invalid: bool = False,
        force: bool = False,
    ) -> _Json: ...
    def senses(self, word: str) -> list[_Json]: ...
    def build_senses(
        self,
        model: _Path | None = None,
        precision: _Precision | None = None,
        *,
        defaults: bool = False,
        force: bool = False,
    ) -> _Json: ...
    def rank(self, word: str, head: str, method: _Method = "best") -> _Json: ...
    def suggest(self, n: int | None = None, method: _Method = "best") -> list[_Json]: ...
    def reviewer(
        self, name: str | None = None, *, settle: bool = False, dry_run: bool = False
    ) -> Reviewer: ...
    def queue(
        self,
        status: _Queue = "suggested",
        n: int | None = None,
        *,
        word: str | None = None,
        head: str | None = None,
        structure: str | None = None,
        confidence: float | None = None,
    ) -> list[_Json]: ...
    def log(self, *, sense: str | None = None, unsettled: bool = False) -> list[_Json]: ...
    def stale(self) -> list[str]: ...
    def accuracy(self) -> _Json: ...
    def export_log(self, path: _Path, *, force: bool = False) -> int: ...
    def restore_log(self) -> list[_Json]: ...
    def export_wordnet(
        self, path: _Path, *, unreviewed: bool = False, force: bool = False
    ) -> _Json: ...
    @overload
    def tag(self, text: str) -> list[_Json]: ...
    @overload
    def tag(self, text: list[str]) -> list[list[_Json]]: ...
    def tagger_files(self) -> tuple[list[Path], Path]: ...
