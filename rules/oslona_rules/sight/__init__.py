"""Geometry: how much of a target is hidden, from where, and by what."""
