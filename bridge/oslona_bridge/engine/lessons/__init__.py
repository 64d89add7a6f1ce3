"""How a scene would have to change, for a shot to be ruled as the GM overruled it."""
