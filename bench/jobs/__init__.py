"""The benchmarks. To add one, write a function like these and name it here."""

from collections.abc import Callable

from jobs import bindings, embed, files, load, maps, review, search, senses, train, visitors
from report import Row
from setting import Setting

JOBS: dict[str, Callable[[Setting], list[Row]]] = {
    "train": train.run,
    "train-shapes": train.shapes,
    "scale": train.scale,
    "embed": embed.run,
    "embed-shapes": embed.shapes,
    "segment": files.segment,
    "vectors": files.vectors,
    "wordnet": files.wordnet,
    "search": search.run,
    "map": maps.run,
    "load": load.run,
    "python": bindings.run,
    "tag": senses.tag,
    "discover": senses.discover,
    "review": review.run,
    "visitors": visitors.run,
}
