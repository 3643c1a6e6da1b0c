"""Typed tables and data: from text, workbooks and arrays to functions.

Three rules hold throughout. Every line is accounted for: it is used, or a note says why not. A type
that the source states is believed. A doubt is settled by the verdict: if the other reading has the
same one, a note says so, and otherwise the table is refused.

`table` leads the way. `grids/` or `formats/` give the `columns`; `roles/` picks inputs and labels;
`dataset` makes them exact numbers, with `cells/`; `settling` deals with the `doubts`; and `outputs`
poses a function for each of the `classes`.
"""
