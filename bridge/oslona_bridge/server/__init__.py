"""The running bridge: its sockets, pairing, and the calls of the module and of the review page."""
