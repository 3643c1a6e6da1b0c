"""Typed tables and data: from text, workbooks and arrays to functions."""
