"""The generators of files that are kept in the project."""
