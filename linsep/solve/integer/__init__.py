"""Integer weights by branch and bound, for `design` and `check --minimal`.

`branch_and_bound` builds the tree, and solves each node's linear relaxation with the exact simplex.
`floating` solves it with HiGHS instead, and `regions` chooses between the two. `least` and `fewest`
minimise the size of the weights and the number of inputs used.
"""
