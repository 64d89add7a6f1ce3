"""Builds what a release is made of. It is no part of the installed product, and `python run.py package` runs it."""
