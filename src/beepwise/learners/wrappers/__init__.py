"""Models around models: for several groups, and beside a baseline score."""
