"""The walls that spells make. Each stands for as long as its area is on the map.

An area is a measured template up to Foundry 13, and a region from 14 on. The module writes what its spell makes under
`flags.oslona.barrier` when it is placed, so the area alone says all, in a game, in a file and in the log.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import cos, dist, radians, sin

from oslona_bridge.basics.fields import DEGREES, Json
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import Band, RegionDocument, RegionShape, TemplateDocument, by_id, check_count
from oslona_bridge.foundry.lenient import dig, listed
from oslona_bridge.foundry.shapes import area_of
from oslona_rules.geometry.plane import Point, edges, placed
from oslona_rules.geometry.shapes import Shape, combine, rings_of
from oslona_rules.scene.obstacles import SPELL, Solid, Wall
from oslona_rules.scene.scene import Scene, SolidsById, WallsById
from oslona_rules.scene.slips import joints_of
from oslona_rules.scene.standing import floor_under

KEY = "barriers."
"""In the rules scene the key of a barrier is this and the id of its area."""
SHORTEST_SIDE = 0.01
"""In feet."""


def barrier_templates_in(source: Json) -> Json:
    """Returns those templates of a scene export that are barriers, by their ids. No other template is ever read."""
    templates = by_id("templates", listed(source.get("templates")), [])
    return {key: it for key, it in templates.items() if dig(it, "flags", "oslona", "barrier")}


def region_of(template: TemplateDocument, dimensions: Dimensions) -> RegionDocument:
    """Returns a template as the region that Foundry 14 would keep in its place."""
    pixels = dimensions.feet_per_unit / dimensions.feet_per_pixel
    length, angle = template.distance * pixels, radians(template.direction)
    # A rectangle's distance is its diagonal.
    across, down = length * cos(angle), length * sin(angle)
    shapes: dict[str, Json] = {
        "ray": {"type": "line", "length": length, "width": template.width * pixels, "rotation": template.direction},
        "rect": {"type": "rectangle", "width": across, "height": down},
        "cone": {"type": "cone", "radius": length, "angle": template.angle, "rotation": template.direction},
    }
    fields = shapes.get(template.t, {"type": "circle", "radius": length})
    return RegionDocument.model_construct(
        id=template.id,
        flags=template.flags,
        hidden=template.hidden,
        elevation=Band(bottom=template.elevation),
        shapes=(RegionShape.model_construct(x=template.x, y=template.y, **fields),),
    )


def barriers_of(areas: Iterable[RegionDocument], scene: Scene, dimensions: Dimensions) -> tuple[WallsById, SolidsById]:
    """Returns the sides and the lids of the barriers among some areas, by their keys in the rules scene."""
    walls: dict[str, list[Wall]] = defaultdict(list)
    lids: dict[str, list[Solid]] = defaultdict(list)
    panels: list[Wall] = []
    side_count = 0
    for area in areas:
        barrier = area.flags.oslona.barrier
        if barrier is None or area.hidden or not (degree := DEGREES[barrier.cover]):
            continue
        lines = [it for it in area.shapes if barrier.form == "wall" and it.type == "line" and not it.hole]
        enclosed = combine((area_of(it, dimensions), it.hole) for it in area.shapes if it not in lines)
        sides = [*(_middle_of(line, dimensions) for line in lines), *_sides_of(enclosed)]
        if not (sides := [it for it in sides if dist(*it) >= SHORTEST_SIDE]):
            continue
        key, name, known = KEY + area.id, barrier.name, not barrier.secret
        for level in dimensions.levels_of(area.levels):
            check_count("walls", side_count := side_count + len(sides))
            under = floor_under(scene, sides, level, dimensions.height(barrier.cast_at, 0.0))
            floor = _floor_of(area.elevation, under, dimensions)
            top = floor + barrier.feet
            own = [
                Wall(
                    area.id,
                    *start,
                    *end,
                    SPELL,
                    degree,
                    bottom=floor,
                    top=top,
                    level=level,
                    declared=True,
                    floor=floor,
                    name=name,
                    known=known,
                )
                for start, end in sides
            ]
            walls[key] += own
            panels += own if enclosed.is_empty else ()
            if barrier.form == "dome" and not enclosed.is_empty:
                # One that hangs in the air is closed beneath as well.
                lids[key] += (
                    Solid(area.id, SPELL, enclosed, degree, it, it, level, name, floor, slab=True, known=known)
                    for it in ((top, floor) if floor > under else (top,))
                )
    for joint in joints_of(panels):
        walls[KEY + joint.id].append(joint)
    return {key: tuple(it) for key, it in walls.items()}, {key: tuple(it) for key, it in lids.items()}


def _middle_of(line: RegionShape, dimensions: Dimensions) -> tuple[Point, Point]:
    """dnd5e draws many a thin wall a whole space wide, so a wall is taken to stand along the middle of its area."""
    start, end = placed(((0, 0), (line.length, 0)), line.x, line.y, radians(line.rotation))
    return dimensions.to_feet(*start), dimensions.to_feet(*end)


def _sides_of(shape: Shape) -> Iterator[tuple[Point, Point]]:
    for ring in () if shape.is_empty else rings_of(shape):
        yield from edges(tuple(ring))


def _floor_of(band: Band, under: float, dimensions: Dimensions) -> float:
    """dnd5e places an area at elevation 0 on every storey, so one that has no other stands on what is `under` it."""
    bottom, top = dimensions.height(band.bottom or None, under), dimensions.height(band.top, under)
    # The region of a globe may reach as far below its centre as above it.
    return under if bottom < under < top else bottom
