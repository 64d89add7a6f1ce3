"""Oslona as a Windows program: the bridge behind an icon beside the clock, with no console."""
