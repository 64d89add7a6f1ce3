"""Long work, done away from the event loop so that it is always free to answer a question."""
