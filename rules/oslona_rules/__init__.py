"""Scene in, ruling out. No I/O, no clock and no Foundry field names. Lengths are in feet."""
