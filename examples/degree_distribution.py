"""How many functions have each least degree? Run: python degree_distribution.py [INPUTS]

Negating or permuting inputs keeps the degree, so one function stands for its whole class.
"""

import sys
from collections import Counter
from itertools import permutations, product

import linsep


def main(n: int = 4) -> None:
    rows = list(product((0, 1), repeat=n))
    place = {row: k for k, row in enumerate(rows)}
    symmetries = [
        [place[tuple(row[i] ^ flips[i] for i in order)] for row in rows]
        for order in permutations(range(n))
        for flips in rows
    ]
    seen: set[tuple[int, ...]] = set()
    counts: Counter[int | None] = Counter()
    for column in product((0, 1), repeat=len(rows)):
        if column not in seen:
            alike = {tuple(column[k] for k in symmetry) for symmetry in symmetries}
            seen |= alike
            counts[linsep.degree(column, timeout=None).degree] += len(alike)
    print("degree  functions")
    for degree in range(n + 1):
        print(f"{degree:6} {counts[degree]:10,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
