"""The benchmarks. To add one, write a module with a `run` and name it here."""

from collections.abc import Callable

from jobs import embed, train
from report import Row
from setting import Setting

JOBS: dict[str, Callable[[Setting], list[Row]]] = {"train": train.run, "embed": embed.run}
