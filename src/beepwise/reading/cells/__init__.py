"""What the cells of a column mean: numbers, labels and missing codes."""
