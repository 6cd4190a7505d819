"""The benchmarks. To add one, write a module with a `run` and name it here."""

from collections.abc import Callable

from jobs import embed, load, maps, search, train
from report import Row
from setting import Setting

JOBS: dict[str, Callable[[Setting], list[Row]]] = {
    "train": train.run,
    "embed": embed.run,
    "search": search.run,
    "map": maps.run,
    "load": load.run,
}
