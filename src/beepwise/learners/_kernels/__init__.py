"""Numba loops over plain arrays. Each module has exactly one importer."""
