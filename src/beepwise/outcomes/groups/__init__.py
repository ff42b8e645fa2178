"""Three or more groups."""
