"""Watching each person against their own baseline."""
