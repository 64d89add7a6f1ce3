"""Cover for a GM's planning: maps, moves and the scene check."""
