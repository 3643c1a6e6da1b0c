"""`degree`: the least degree of a polynomial whose sign is the function.

A model for new questions. Read search.py, answer.py, command.py, present.py and theorem.py in turn.
"""
