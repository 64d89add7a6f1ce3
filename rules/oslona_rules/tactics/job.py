"""Long work that its caller can pause, watch or give up."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Job = Generator[float, None, T]
"""Yields the share of the work that is done, often, and returns the result."""
