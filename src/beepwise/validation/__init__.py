"""Predictions, intervals and shuffles, for any kind of outcome. No files and no printing."""
