"""Which columns are inputs, which are labels, and which only name the rows."""
