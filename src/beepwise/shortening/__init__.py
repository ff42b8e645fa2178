"""Shorter protocols: how much is lost with fewer items, beeps and days."""
