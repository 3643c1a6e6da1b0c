"""Deciding truth tables."""
