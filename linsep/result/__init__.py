"""Answers as users hold them. None exists that the checker has not accepted."""
