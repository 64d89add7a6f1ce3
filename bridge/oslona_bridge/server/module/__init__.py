"""The calls that a GM's tab makes on the module's socket."""
