"""Functions and answers as plain frozen values."""
