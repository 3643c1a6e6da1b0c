"""The methods for circuits that are too wide to tabulate. `solve.decide` picks one."""
