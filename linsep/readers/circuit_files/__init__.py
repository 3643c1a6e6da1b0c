"""The files of logic design: AIGER, BENCH, BLIF and PLA."""
