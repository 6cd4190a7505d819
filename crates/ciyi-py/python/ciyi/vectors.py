"""Word vectors, with the methods of gensim's `KeyedVectors`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ciyi import _ciyi

Array: TypeAlias = NDArray[np.float32]
Term: TypeAlias = str | Array


def _listed(terms: Term | Sequence[Term]) -> list[Term]:
    return [terms] if isinstance(terms, str | np.ndarray) else list(terms)


@dataclass(frozen=True)
class Map:
    """An ISOMAP map, which a notebook displays."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Vectors:
    """A word model. Words may be given in either script; an unknown one is a `KeyError`."""

    def __init__(self, model: _ciyi.Model) -> None:
        self._model = model

    @cached_property
    def vectors(self) -> Array:
        """Every vector, as a read-only view of the model's file."""
        return self._model.matrix()

    @cached_property
    def index_to_key(self) -> list[str]:
        """The words, most frequent first."""
        return self._model.words()

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.index_to_key)}

    @property
    def vector_size(self) -> int:
        return int(self.vectors.shape[1])

    def __len__(self) -> int:
        return len(self._model)

    def __iter__(self) -> Iterator[str]:
        return iter(self.index_to_key)

    def __contains__(self, word: str) -> bool:
        return self._model.find(word) is not None

    def __getitem__(self, key: str | Iterable[str]) -> Array:
        """A word's vector, or a row for each of several. `bert` and `blend` estimate new words."""
        if not isinstance(key, str):
            return np.stack([self[word] for word in key])
        index = self._model.find(key)
        return self._model.direction(key) if index is None else np.asarray(self.vectors[index])

    def most_similar(
        self,
        positive: Term | Sequence[Term] = (),
        negative: Term | Sequence[Term] = (),
        topn: int = 10,
    ) -> list[tuple[str, float]]:
        """The words nearest to a sum and difference of words or vectors, with their cosines."""
        return self._model.most_similar(_listed(positive), _listed(negative), topn)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        return self._model.similarity(first, second)

    def doesnt_match(self, words: Iterable[str]) -> str:
        """The word farthest from the mean of them all. As in gensim, unknown ones are ignored."""
        return self._model.doesnt_match(list(words))

    def near(self, query: str, n: int = 10) -> dict[str, Any]:
        """The answer of `ciyi near --json` to a query such as `茶 + 法国 - 中国`."""
        return self._model.near(query, n)

    def map(self, query: str, n: int = 40, dimensions: int = 2) -> Map:
        """A map of the words around a query."""
        return Map(self._model.svg(query, n, dimensions))
