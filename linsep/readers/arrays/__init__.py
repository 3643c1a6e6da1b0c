"""Data from Python: lists, arrays, sparse matrices and data frames."""
