"""Researchers' files, as they are, into tables. `source.open_source` is the way in."""
