"""Who may come in: the bridge's own secrets, the browsers that ask, and those that the GM has allowed."""
