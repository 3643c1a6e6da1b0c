"""Many labellings of one set of points at once, with NumPy's loops running over the labellings."""

# Wider truth tables are quicker one at a time, where only their extreme rows are solved.
MAX_BATCH_INPUTS = 11
