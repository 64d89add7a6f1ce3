"""A shot as it is seen from the side, in figures that only need painting. Places are pixels of that picture."""

from pydantic import Field

from oslona_bridge.basics.fields import Model, Pixel
from oslona_bridge.engine.protocol.questions import DecisionCall, Length
from oslona_rules.sight.side_view import Look


class SideViewCall(DecisionCall):
    seen: tuple[bool, ...] | None = Field(None, min_length=1, max_length=200)
    """It asks for a player's view. For each equal part of the way from the source to the target, they see it or not."""


class SideFigure(Model):
    look: Look
    """The palette has a colour for each."""
    corners: list[Pixel]


class SideLine(Model):
    """A part of a sight line."""

    ends: tuple[Pixel, Pixel]
    blocked: bool


class SideLabel(Length):
    at: Pixel


class SideView(Model):
    width: int
    height: int
    figures: list[SideFigure]
    """They are painted in this order."""
    lines: list[SideLine]
    labels: list[SideLabel]
    """The distance between the two, and their elevations if those differ."""
