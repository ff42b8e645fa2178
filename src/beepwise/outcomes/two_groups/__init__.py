"""Cases against controls."""
