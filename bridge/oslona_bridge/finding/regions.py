"""Accepted proposals as Foundry's regions."""

from collections.abc import Iterable

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.changes import new_id
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import OBSTACLE_COLOURS

ON_ITS_LAYER_ONLY = 0
"""Foundry's `REGION_VISIBILITY.LAYER`, which players never see. A region that is `hidden` would give no cover."""
MOST_SHAPES = 200
"""Foundry redraws a whole region when one shape changes, so more shapes than this start another."""


def regions_of(proposals: Iterable[Proposal], storey: SearchedStorey, language: str = "en") -> list[Json]:
    """Returns new region documents on the storey, named in this language. The outlines of a preset share one."""
    by_preset: dict[str, list[Json]] = {}
    for proposal in proposals:
        points = [coordinate for corner in proposal.outline for coordinate in corner]
        by_preset.setdefault(proposal.preset, []).append({"type": "polygon", "points": points, "hole": False})
    return [
        {
            "_id": new_id(),
            "name": say(f"kind.{preset}", language).capitalize(),
            "color": OBSTACLE_COLOURS["tagged"],
            "shapes": shapes[start : start + MOST_SHAPES],
            "elevation": {"bottom": storey.elevation or None, "top": None},
            **({"levels": [storey.level]} if storey.level else {}),
            "behaviors": [],
            "visibility": ON_ITS_LAYER_ONLY,
            "flags": {"oslona": {"preset": preset}},
        }
        for preset, shapes in by_preset.items()
        for start in range(0, len(shapes), MOST_SHAPES)
    ]
