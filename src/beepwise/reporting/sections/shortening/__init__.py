"""The sections of the report on shorter protocols."""
