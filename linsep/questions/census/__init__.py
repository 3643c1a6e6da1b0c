"""Counting threshold functions. docs/census.md shows that no class is missed or counted twice."""
