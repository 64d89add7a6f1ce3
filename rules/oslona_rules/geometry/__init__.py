"""Shapes on a flat map, which know nothing of cover."""
