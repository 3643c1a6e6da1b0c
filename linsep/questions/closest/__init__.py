"""`closest`: the unit that gets fewest rows wrong."""
