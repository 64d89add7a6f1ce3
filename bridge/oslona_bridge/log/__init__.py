"""The log of decisions, in SQLite."""
