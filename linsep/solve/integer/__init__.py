"""Integer weights, by branch and bound: the one engine behind `design` and `check --minimal`.

`tree` splits cases. `exact` and `guided` solve each case over the reals, with the exact simplex or
on hints from HiGHS. `regions` chooses between them, and the other files ask it their questions.
"""
