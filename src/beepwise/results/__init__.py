"""The typed summary, and the folder that holds it."""
