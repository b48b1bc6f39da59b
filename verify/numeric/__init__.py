"""Floats. Whatever is here only proposes, and no verdict rests on it."""
