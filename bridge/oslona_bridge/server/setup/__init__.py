"""What the Set-up tab shows: how far the first run has come, and the bridge's own messages."""
