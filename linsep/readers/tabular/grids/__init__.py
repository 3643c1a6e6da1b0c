"""From text to a grid of cells, and from a grid to the table's columns."""
