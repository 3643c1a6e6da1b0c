"""Deciding labelled points."""
