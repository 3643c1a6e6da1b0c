"""How large a weight does a function need? Run: python largest_weight.py [MOST_INPUTS]

It looks at one function from each class, and at its integer weights of least absolute sum.
"""

import sys

import linsep


def main(most_inputs: int = 6) -> None:
    print("inputs  largest weight  needed by")
    for n in range(1, most_inputs + 1):
        functions = (found.function for found in linsep.threshold_classes(n))
        results = linsep.check_many(functions, minimal=True)
        worst = max(results, key=lambda result: max(result.weights))
        print(f"{n:6} {max(worst.weights):15}  {worst.weights}, bias {worst.bias}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
