"""Searches over integer weights."""
