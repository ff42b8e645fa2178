"""What a diary holds, and what in it could mislead."""
