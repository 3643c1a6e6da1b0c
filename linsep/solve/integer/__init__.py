"""Integer weights by branch and bound, for `design` and `check --minimal`.

`branch_and_bound` builds the tree, and solves each node's linear relaxation with the exact simplex.
`floating` solves it with HiGHS instead, or many nodes at once with `admm`, and `regions` chooses
between exact and floating. `least` and `fewest` minimise the size of the weights and the number of
inputs used.
"""
