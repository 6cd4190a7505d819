"""Times many small questions in one warm process."""

from collections.abc import Callable, Collection
from statistics import median
from time import perf_counter
from typing import TypeVar

from threadpoolctl import threadpool_limits

Question = TypeVar("Question")
Answer = TypeVar("Answer")


def timed(
    ask: Callable[[Question], Answer], questions: Collection[Question]
) -> tuple[float, list[Answer]]:
    """The median seconds of an answer, which a cold first one does not move, and the answers."""
    seconds, answers = [], []
    for question in questions:
        start = perf_counter()
        answers.append(ask(question))
        seconds.append(perf_counter() - start)
    return median(seconds), answers


def timed_at_best(
    ask: Callable[[Question], Answer], questions: Collection[Question], threads: int
) -> tuple[float, list[Answer]]:
    """With one BLAS thread or with `threads`, whichever is faster: on small work, more can hurt."""
    runs = []
    for limit in {1, threads}:
        with threadpool_limits(limit):
            runs.append(timed(ask, questions))
    return min(runs, key=lambda run: run[0])
