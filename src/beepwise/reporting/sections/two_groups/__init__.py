"""The sections that speak of cases and controls."""
