"""What builds, measures and illustrates Oslona, and is no part of what users install."""
