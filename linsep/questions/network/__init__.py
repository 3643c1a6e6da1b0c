"""`network`: the fewest hidden units that compute the function."""
