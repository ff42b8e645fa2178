"""The sections that speak of several groups."""
