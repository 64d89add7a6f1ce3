"""The makers of the manual's pictures."""

from pathlib import Path

IMAGES = Path(__file__).parents[2] / "docs" / "images"
