"""Each file turns a part of a summary into a `Section`."""
