"""The calls that a GM's tab, or another program, makes on the module's socket."""
