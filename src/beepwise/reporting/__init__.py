"""What a reader sees. A report is a list of sections, which `sections/contents.py` gives."""
