"""What to run: pipelines, plans and their files."""
