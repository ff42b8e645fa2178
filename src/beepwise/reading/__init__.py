"""From a file or a table to a `Diary`."""
