"""Compares ciyi's maps with scikit-learn's."""

from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

Points = NDArray[np.float64]


def unit_vectors(answer: Any, vectors: KeyedVectors) -> Points:
    """What an answer of `/api/map` projects. A sum of terms is their unit vectors' sum."""
    signs = {"added": 1, "subtracted": -1}
    rows: list[Points] = []
    for point in answer["points"]:
        if point["role"] == "result":
            row = np.array([signs[term["role"]] for term in answer["points"][: len(rows)]]) @ rows
        else:
            row = vectors[point["word"]].astype(np.float64)
        rows.append(row / np.linalg.norm(row))
    return np.stack(rows)


def error(answer: Any, reference: Points) -> float:
    """The largest difference in a coordinate, once each axis faces the same way."""
    ours = np.array([point["position"] for point in answer["points"]])
    assert ours.shape == reference.shape
    return float(np.abs(ours * np.sign((ours * reference).sum(axis=0)) - reference).max())
