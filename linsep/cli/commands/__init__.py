"""A file for each command, so that only the one that runs is loaded."""
