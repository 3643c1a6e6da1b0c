"""Theorems for Lean, Coq and SMT solvers. Each is about the function itself."""
