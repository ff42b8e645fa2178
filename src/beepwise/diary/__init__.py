"""From a file to a `Diary`."""
