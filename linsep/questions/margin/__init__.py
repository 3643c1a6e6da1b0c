"""`margin`: the boundary that keeps furthest from every row."""
