"""What stands on a map, and the questions that are asked about it."""
