"""The protocol's models and everything that is worked out from them. Nothing here reads a file or a socket."""
