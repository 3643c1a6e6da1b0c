"""The cost of `census 9`, from random shards: python benchmarks/nine_inputs.py [SHARDS]"""

import random
import statistics
import sys
import time

from measure import duration, header, row

from linsep.questions.census.search import search_shard
from linsep.questions.census.tree import Shard, shards
from linsep.runtime.workers import map_in_order


def measured(shard: Shard) -> tuple[float, int, int]:
    start = time.process_time()
    tally = search_shard(shard, 9, listing=False).tally
    return time.process_time() - start, tally.separators, tally.np_classes


def main(size: int = 1000) -> None:
    division = shards(9)
    sample = list(map_in_order(measured, random.Random(0).sample(division, size), 2))
    header(f"from {size:,} of {len(division):,} shards", "estimate", "standard error")
    names = [
        ("core-hours", 3600),
        ("self-dual classes, in millions", 1e6),
        ("NP classes, in millions", 1e6),
    ]
    for (name, unit), values in zip(names, zip(*sample, strict=True), strict=True):
        whole = [value * len(division) / unit for value in values]
        row(name, f"{statistics.mean(whole):,.1f}", f"{statistics.stdev(whole) / size**0.5:,.1f}")
    row("the slowest shard sampled", duration(max(sample)[0]), "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
