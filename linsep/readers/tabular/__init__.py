"""Typed tables and data: from text, workbooks and arrays to functions.

Three rules hold throughout. Every line is accounted for: it is used, or a note says why not. A type
that the source states is believed. Where a table can be read in two ways, it comes back with a
`Doubt`, and `answers/runner.py` compares the answers.

`table` calls the steps in order. `grid` and `layout`, or a format's reader, give the `columns`.
Their `roles` pick the inputs and labels. `dataset` makes the inputs exact numbers, with `decimals`
and `quantities`, and `classes` gives a function for each class. `frames` reads data frames.
"""
