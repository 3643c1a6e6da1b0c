"""Deciding one function: rows are chosen, then Z3 or exact arithmetic concludes."""
