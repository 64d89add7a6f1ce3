"""Training the heads that judge what the model outlines. `python -m tools.training --help` says how."""
