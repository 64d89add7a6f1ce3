"""Training the heads that judge what the model outlines. `python -m training --help` says how."""
