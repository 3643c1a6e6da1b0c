"""How many threshold functions are there? Run: python census_table.py [MOST_INPUTS]"""

import sys

import linsep


def main(most_inputs: int = 7) -> None:
    print(f"{'inputs':>6} {'functions':>22} {'NP classes':>11} {'NPN classes':>11}")
    for n in range(most_inputs + 1):
        counts = linsep.census(n)
        print(f"{n:6} {counts.functions:22,} {counts.np_classes:11,} {counts.npn_classes:11,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
