"""The calls on the two sockets. Each is declared where it is handled, with who may make it."""
