"""A workbench for the meaning of Chinese words: word vectors, sense vectors and wordnet links."""

import gc
from collections.abc import Iterable, Sequence
from typing import Literal, overload

from ciyi import _ciyi
from ciyi._ciyi import Encoder, Reviewer, Tagger, set_threads
from ciyi.vectors import Map, Vectors

__all__ = ["Encoder", "Map", "Reviewer", "Tagger", "Vectors", "Workspace", "segment", "set_threads"]

Unit = Literal["word", "char", "pinyin"]


@overload
def segment(  # type: ignore[overload-overlap]
    text: str, unit: Unit = ..., *, keep_script: bool = ..., user_words: Sequence[str] = ...
) -> list[str]: ...
@overload
def segment(
    text: Iterable[str],
    unit: Unit = ...,
    *,
    keep_script: bool = ...,
    user_words: Sequence[str] = ...,
) -> list[list[str]]: ...
def segment(
    text: str | Iterable[str],
    unit: Unit = "word",
    *,
    keep_script: bool = False,
    user_words: Sequence[str] = (),
) -> list[str] | list[list[str]]:
    """The tokens of a text or, on all threads, of each of several.

    `user_words` are lines of a dictionary in jieba's format, which is built anew for each call.
    """
    if isinstance(text, str):
        return _ciyi.segment_lines([text], unit, keep_script, user_words)[0]
    # The collector would walk the growing result again and again, and it holds no cycles.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _ciyi.segment_lines(list(text), unit, keep_script, user_words)
    finally:
        if was_collecting:
            gc.enable()


class Workspace(_ciyi.Workspace):
    """A folder of models and a wordnet; by default the one that the `ciyi` command uses.

    Its methods return what their commands print with `--json`.
    """

    def vectors(self, name: str | None = None) -> Vectors:
        """The word model with this name, or the default one."""
        return Vectors(self._model(name))
