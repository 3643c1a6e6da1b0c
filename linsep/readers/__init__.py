"""Turning what users type, save or pass into functions. `source.py` is the way in."""
