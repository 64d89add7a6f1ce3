"""What the calls stand on: a connection with its jobs and files, pairing, and what all connections share."""
