"""Deciding circuits that are too wide to tabulate."""
