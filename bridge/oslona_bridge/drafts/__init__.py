"""The scenes that a GM prepares on the review page, with their undo, kept on the disk from one run to the next."""
