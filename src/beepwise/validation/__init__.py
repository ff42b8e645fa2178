"""Cut-offs, metrics and intervals, from plain arrays. No files and no printing."""
