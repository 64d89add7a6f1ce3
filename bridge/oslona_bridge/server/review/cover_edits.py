"""The cover of one storey as the page edits it: outlines that each stand for one shape of a region."""

from collections.abc import Iterator, Mapping, Sequence

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Id, Json, Model, Pixel
from oslona_bridge.finding.proposals import Proposal, Storey
from oslona_bridge.finding.regions import regions_of
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.foundry.shapes import area_of
from oslona_rules.geometry.shapes import rings_of
from oslona_rules.scene.presets import PRESETS


class ShapePlace(Model):
    region: Id
    index: int
    """The shape's place among the region's shapes."""


class CoverOutline(Model):
    preset: str
    """It is "object" for a shape whose region is tagged with a plain degree."""
    outline: tuple[Pixel, ...]
    origin: ShapePlace | None = None
    """The shape that it stands for, or null if it was made on the page."""


class CoverEdits:
    """The page always sends all of the storey's outlines, and they are applied to the regions as they first were.

    So an undo brings a removed shape back exactly, whatever its type.
    """

    def __init__(self, storey: Storey, regions: Mapping[str, Json]) -> None:
        """`regions` holds the whole document of each region of the storey's board, by its id there."""
        self._storey, self._regions = storey, regions
        self.standing = list(_outlines_on(storey))
        """The outlines that the storey had at first."""

    def regions_with(self, outlines: Sequence[CoverOutline], language: str) -> dict[str, Json]:
        """Returns all of the scene's regions by their ids, once the storey's cover is exactly these outlines."""
        before = {it.origin: it.preset for it in self.standing}
        wanted = {it.origin: it.preset for it in outlines if it.origin}
        changed = [it for it in outlines if it.origin is None or before.get(it.origin) != it.preset]
        if any(it.preset not in PRESETS or (it.origin and it.origin not in before) for it in changed):
            raise UserError("outline_unknown")

        regions = dict(self._regions)
        gone = {place for place, preset in before.items() if place and wanted.get(place) != preset}
        for key in {place.region for place in gone}:
            shapes = regions[key]["shapes"]
            kept = [shape for index, shape in enumerate(shapes) if ShapePlace(region=key, index=index) not in gone]
            regions[key] = regions[key] | {"shapes": kept}
            if all(shape.get("hole") for shape in kept):
                del regions[key]

        made = regions_of((_proposal(it) for it in changed if it.origin is None), self._storey, language)
        made += (self._retagged(it, it.origin, language) for it in changed if it.origin)
        return regions | {region["_id"]: region for region in made}

    def _retagged(self, outline: CoverOutline, place: ShapePlace, language: str) -> Json:
        """Returns a region of its own for one shape. It keeps its holes and its storeys, and takes the new preset."""
        (new,) = regions_of([_proposal(outline)], self._storey, language)
        old = self._regions[place.region]
        shape, *later = old["shapes"][place.index :]
        bottom = dig(old, "flags", "oslona", "bottom")
        return old | {
            "_id": new["_id"],
            "name": new["name"],
            "shapes": [shape, *(it for it in later if it.get("hole"))],
            "flags": old["flags"] | {"oslona": new["flags"]["oslona"] | ({} if bottom is None else {"bottom": bottom})},
        }


def _proposal(outline: CoverOutline) -> Proposal:
    return Proposal(preset=outline.preset, outline=outline.outline, confidence=1)


def _outlines_on(storey: Storey) -> Iterator[CoverOutline]:
    """A region with behaviours is left out, because its shapes are also a floor, a trap or a stairway."""
    board, dimensions = storey.board, storey.board.dimensions
    for key, region in board.regions.items():
        solids = board.scene.solids.get(f"regions.{key}", ())
        if region.behaviors or not any(storey.holds(it.bottom, it.top, it.level) for it in solids):
            continue
        for index, shape in enumerate(region.shapes):
            if not shape.hole and (border := next(rings_of(area_of(shape, dimensions)), None)):
                yield CoverOutline(
                    preset=solids[0].kind,
                    outline=tuple(dimensions.to_pixels(*corner) for corner in border),
                    origin=ShapePlace(region=key, index=index),
                )
