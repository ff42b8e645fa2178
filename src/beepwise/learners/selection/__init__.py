"""Filters, selectors and principal components."""
