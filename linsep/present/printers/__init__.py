"""One printer for each document format."""
