"""The one way to write a file, and the one store of files by their hash."""
