"""Turning what users type, save or pass into functions: a module for each form."""
