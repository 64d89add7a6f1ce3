"""The makers of the manual's pictures."""
