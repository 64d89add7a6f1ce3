"""Starting the bridge when its user logs in: one switch, and the entry that it writes on each system."""
