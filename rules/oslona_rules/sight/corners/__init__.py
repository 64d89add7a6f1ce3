"""The method of the Dungeon Master's Guide, which draws lines between the corners of spaces."""
