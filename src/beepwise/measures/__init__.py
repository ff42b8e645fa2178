"""From a `Diary` to one row per person. Nothing here knows the labels."""
