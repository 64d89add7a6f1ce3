"""From what is measured to a ruling."""
