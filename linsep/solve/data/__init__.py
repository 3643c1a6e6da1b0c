"""Deciding data. Floating point proposes weights or a core, and exact arithmetic concludes.

Most methods work on signed rows: (x, 1) for a true row and −(x, 1) for a false one. Weights w
separate the data if a·w > 0 for every signed row a. By Gordan's theorem, if none do, some signed
rows add up to zero under positive multipliers. Such rows are said to balance, and form a core.

Start at `decide`, which asks `propose` for a `Proposal`. `rounding` makes proposed weights exact.
Proposed rows get exact multipliers from FLINT, or from `refinement` if they are many. Those are a
`Balance`, the multiplier of each row's position, which becomes a `Core` once the rows are added.

SciPy, HiGHS and FLINT are imported where they are first needed, since loading them takes longer
than deciding small data.
"""
