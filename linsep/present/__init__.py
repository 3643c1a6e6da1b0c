"""Wording, and the blocks that reports and write-ups are made of."""
