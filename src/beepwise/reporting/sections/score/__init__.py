"""The sections that speak of a score."""
