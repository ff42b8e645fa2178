"""Placing each row at a day and a beep."""
