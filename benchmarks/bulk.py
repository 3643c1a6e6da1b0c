"""Many small functions, and the census of eight inputs: python benchmarks/bulk.py"""

import json
import time
from collections.abc import Iterable

import numpy as np
import peers
from measure import duration, header, process, row, times

import linsep


def timed_count(verdicts: Iterable[bool]) -> tuple[float, int]:
    start = time.perf_counter()
    count = sum(verdicts)
    return time.perf_counter() - start, count


def compare(name: str, columns: np.ndarray) -> float:
    """Returns the time of one `linprog` call."""
    x = peers.all_rows(columns.shape[1].bit_length() - 1)
    linsep.check("and")  # loads the modules
    own, count = timed_count(result.separable for result in linsep.check_many(columns))
    peer, peer_count = timed_count(peers.by_linprog(peers.signed_rows(x, y)) for y in columns)
    name += f" ({count:,} separable)" if count == peer_count else " (linprog disagrees)"
    row(name, duration(own), duration(peer), times(peer / own))
    return peer / len(columns)


def main() -> None:
    header("workload", "linsep", "linprog", "speed-up")
    compare("all 65,536 functions of four inputs", peers.all_rows(16).astype(bool))
    rng = np.random.default_rng(0)
    scores = rng.integers(-1000, 1001, (2000, 8)) @ peers.all_rows(8).T
    thresholds = scores[np.arange(2000), rng.integers(0, 256, 2000)]
    call = compare("2,000 threshold functions of eight inputs", scores >= thresholds[:, None])
    census = process("-m", "linsep", "census", 8, "--jobs", 2, "--json")
    each = census.seconds / json.loads(census.output)["np_classes"]
    name = f"`census 8` on two cores ({duration(census.seconds)}), for each class"
    row(name, duration(each), duration(call), times(call / each))


if __name__ == "__main__":
    main()
