"""The cover of one storey as the page edits it: outlines that each stand for one shape of a region."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json, Model, Pixel
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.finding.regions import MOST_SHAPES, regions_of
from oslona_bridge.foundry.changes import Change, Patch
from oslona_bridge.foundry.documents import RegionShape
from oslona_bridge.foundry.lenient import dig
from oslona_bridge.foundry.shapes import area_of
from oslona_bridge.foundry.storeys import NamedStorey, stands_on
from oslona_rules.geometry.shapes import rings_of
from oslona_rules.scene.obstacles import PRESETS


class CoverOutline(Model):
    preset: str
    """It is "object" for a shape whose region is tagged with a plain degree."""
    outline: tuple[Pixel, ...]


class _ShapePlace(NamedTuple):
    region: str
    position: int
    """The shape's place among the region's shapes."""


class StoreyCover:
    """An outline is known by its kind and its corners, which stay the same whatever is done to the others."""

    def __init__(self, scene: PreparedScene, storey: NamedStorey) -> None:
        self._scene, self._storey = scene, storey
        self._regions = scene.documents["regions"]

    def outlines(self) -> list[CoverOutline]:
        return [outline for outline, _ in self._standing()]

    def change(self, removed: Sequence[CoverOutline], added: Sequence[CoverOutline], language: str) -> Change:
        """Returns the change that takes some outlines off the storey, and puts others on it."""
        places: defaultdict[CoverOutline, list[_ShapePlace]] = defaultdict(list)
        for outline, place in self._standing():
            places[outline].append(place)
        gone = {places[it].pop(): it.outline for it in removed if places[it]}
        if len(gone) < len(removed) or any(it.preset not in PRESETS for it in added):
            raise UserError("outline_unknown")

        shapes = {key: self._shapes_left(key, gone) for key in {place.region for place in gone}}
        of_the_map = {outline: place for place, outline in gone.items() if not self._was_drawn(place.region)}
        made = [self._retagged(it, of_the_map[it.outline], language) for it in added if it.outline in of_the_map]
        for region in self._new_regions([it for it in added if it.outline not in of_the_map], language):
            # Each stroke would otherwise be a region of its own in Foundry.
            for key in self._drawn_like(region):
                if len(joined := shapes.get(key, self._regions[key]["shapes"]) + region["shapes"]) <= MOST_SHAPES:
                    shapes[key] = joined
                    break
            else:
                made.append(region)
        patches = [
            Patch("regions", key, None if all(shape.get("hole") for shape in left) else {"shapes": left})
            for key, left in shapes.items()
        ]
        return Change([*patches, *(Patch("regions", region["_id"], region) for region in made)])

    def _standing(self) -> Iterator[tuple[CoverOutline, _ShapePlace]]:
        """A region with behaviours is left out, because its shapes are also a floor, a trap or a stairway."""
        board = self._scene.board
        for key, region in board.regions.items():
            solids = board.scene.solids.get(f"regions.{key}", ())
            if region.behaviors or not stands_on(board, self._scene.storeys, self._storey, solids):
                continue
            for position, shape in enumerate(region.shapes):
                if not shape.hole and len(corners := self._corners_of(shape)) > 2:
                    yield (
                        CoverOutline.model_construct(preset=solids[0].kind, outline=corners),
                        _ShapePlace(key, position),
                    )

    def _corners_of(self, shape: RegionShape) -> tuple[Pixel, ...]:
        """A polygon keeps its very corners, so that the page knows again what it drew."""
        if shape.type == "polygon":
            return tuple(zip(shape.points[::2], shape.points[1::2], strict=False))
        dimensions = self._scene.board.dimensions
        return tuple(dimensions.to_pixels(*corner) for corner in next(rings_of(area_of(shape, dimensions)), ()))

    def _shapes_left(self, key: str, gone: dict[_ShapePlace, tuple[Pixel, ...]]) -> list[Json]:
        return [it for position, it in enumerate(self._regions[key]["shapes"]) if (key, position) not in gone]

    def _was_drawn(self, key: str) -> bool:
        return key not in self._scene.opened_documents["regions"]

    def _drawn_like(self, region: Json) -> Iterator[str]:
        """Yields the ids of the regions that were made on the page with the same kind, on the same storey."""

        def nature(it: Json) -> tuple[object, ...]:
            return it.get("flags"), it.get("levels"), dig(it, "elevation", "bottom"), dig(it, "elevation", "top")

        return (key for key, it in self._regions.items() if self._was_drawn(key) and nature(it) == nature(region))

    def _new_regions(self, outlines: Sequence[CoverOutline], language: str) -> list[Json]:
        storey, storeys = self._storey, self._scene.storeys
        proposals = (Proposal(preset=it.preset, outline=it.outline, confidence=1) for it in outlines)
        regions = regions_of(
            proposals, SearchedStorey(self._scene.board, None, storey.level, storey.elevation), language
        )
        if storey.level or len(storeys) == 1:
            return regions
        # Only heights keep a pillar out of the storeys above and below.
        return [region | {"elevation": {"bottom": storey.elevation, "top": storey.top}} for region in regions]

    def _retagged(self, outline: CoverOutline, place: _ShapePlace, language: str) -> Json:
        """Returns a region of its own for one shape. It keeps its holes and its storeys, and takes the new preset."""
        (new,) = self._new_regions([outline], language)
        old = self._regions[place.region]
        shape, *later = old["shapes"][place.position :]
        bottom = dig(old, "flags", "oslona", "bottom")
        return old | {
            "_id": new["_id"],
            "name": new["name"],
            "shapes": [shape, *(it for it in later if it.get("hole"))],
            "flags": old["flags"] | {"oslona": new["flags"]["oslona"] | ({} if bottom is None else {"bottom": bottom})},
        }
