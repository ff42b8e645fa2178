"""Shorter protocols: how much AUC is lost with fewer items, beeps and days."""
