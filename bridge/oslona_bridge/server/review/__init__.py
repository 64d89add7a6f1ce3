"""The review page: its files, and the calls that it makes at /review. They are private to it."""
