"""From the plain summary of a results folder to figures, tables and a page."""
