"""The running bridge: sockets, pairing, tables and their live scenes."""
