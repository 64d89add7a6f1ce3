"""The regions in which version 0.1.0 kept outlines, seen as obstacles. The module's shared/obstacles.mjs sees the same.

They count as any tagged region does. Whatever changes one of their outlines works on obstacles, and Foundry's region is
taken over when the change arrives there.
"""

import re
from collections.abc import Mapping
from functools import reduce

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.documents import RegionDocument, validated
from oslona_bridge.foundry.outlines import Frame
from oslona_bridge.text.catalogue import LANGUAGES, say

COLOUR = "#7b4fc9"
"""Every one of them was given this colour. A region of any other is the GM's own."""


def taken_over(regions: Mapping[str, Json], frame: Frame | None) -> dict[str, Json]:
    """Returns, by the id of each such region among these, its obstacles by their ids."""
    coloured = {key: it for key, it in regions.items() if str(it.get("color")).lower() == COLOUR}
    documents = validated(RegionDocument, "regions", coloured, []).values()
    return {it.id: _obstacles_of(it, frame) for it in documents if it and _holds_only_outlines(it)}


def _holds_only_outlines(region: RegionDocument) -> bool:
    tag = region.flags.oslona
    are_outlines = all(it.type == "polygon" and len(it.points) >= 6 and not it.hole for it in region.shapes)
    has_other_uses = region.behaviors or region.flags.terrain_mapper or tag.ground is not None
    is_plain = not has_other_uses and not region.hidden and re.fullmatch(r"[\w-]+", region.id)
    return bool(region.shapes and are_outlines and is_plain and (tag.preset or tag.cover))


def _obstacles_of(region: RegionDocument, frame: Frame | None) -> Json:
    tag = region.flags.oslona
    usual_names = {say(f"kind.{tag.preset or 'object'}", language).capitalize() for language in LANGUAGES}
    fields = {
        **tag.model_dump(include={"preset", "cover", "bottom", "top", "height", "guessed"}, exclude_defaults=True),
        "name": None if region.name in usual_names else region.name or None,
        "levels": list(region.levels) or None,
        "floor": region.elevation.bottom,
        "ceiling": region.elevation.top,
        "frame": frame and frame.model_dump(mode="json", exclude_none=True),
    }
    return {
        _id_of(region.id, shape.points): {key: it for key, it in fields.items() if it is not None}
        | {"outline": [list(corner) for corner in zip(shape.points[::2], shape.points[1::2], strict=False)]}
        for shape in region.shapes
    }


def _id_of(region: str, points: tuple[float, ...]) -> str:
    """An outline goes by its corners, which stay the same whatever is done to the others of its region."""
    return f"{region}-{reduce(lambda total, it: (total * 31 + int(abs(it))) % 2_147_483_647, points, 0)}"
