"""Finds the height at which a creature really stands, or an area really begins.

Most GMs never type an elevation, so a token at its storey's own elevation stands on the ground, and on any table, rock
or roof that fills its space. Any other elevation is taken as typed, but is never under those.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from oslona_rules.geometry import footprint
from oslona_rules.geometry.plane import EPSILON, Point, clip_ring, midpoint, signed_area
from oslona_rules.geometry.shapes import SLIVER
from oslona_rules.scene.ground import Ground, Underfoot, highest_under
from oslona_rules.scene.obstacles import MASSES, TALL, Footing, Level, Solid, span
from oslona_rules.scene.question import AreaOrigin
from oslona_rules.scene.slips import LOWEST_STOREY
from oslona_rules.scene.tokens import Stance, Token

if TYPE_CHECKING:
    from oslona_rules.scene.scene import Scene

STANDING_ON_FROM = 2 / 3
"""A creature stands on an obstacle that fills this share of its space."""
STEP_UP = 1.0
"""What begins more feet than this above a creature's feet hangs over it, and is not stood on."""
WIDEST_ROOM = 40.0
"""A token on a storey is taken to be in a room of at most this many feet across."""
ORIGIN_WIDTH = 0.02
"""An area's origin is this many spaces wide, so that one on the very edge of the ground lies on its higher side."""


def standing(scene: "Scene", token: Token, *, on_furniture: bool = True) -> Token:
    """Return the token at its real elevation. Without `on_furniture` it stands only on ground, rocks and roofs."""
    return _standing(scene, token, token, on_furniture=on_furniture)


def _standing(scene: "Scene", token: Token, space: Token, *, on_furniture: bool) -> Token:
    """A thing is stood on if it fills `space`, which is the token itself unless that is a mere point."""
    typed = token.typed
    nearby = [*scene.solid_index.meeting(bounds := space.bounds), *scene.slab_index.meeting(bounds)]
    things = [it for it in nearby if it.kind in TALL or (on_furniture and it.footing is Footing.ON)]
    things = [it for it in things if it.id != token.id]
    if not (things or scene.relief.storeys or (typed and token.is_flightless)):
        return replace(token, elevation=typed, stance=None) if token.stance else token
    floor = storey_floor(scene, token)
    underfoot, overlaps = _on_the_ground(scene, token, floor)
    feet = typed
    if underfoot:
        feet = (
            underfoot.height if abs(typed - floor) < EPSILON and not token.is_flying else max(typed, underfoot.height)
        )
    ground = underfoot.height if underfoot else None
    support: Solid | None = underfoot.patch if underfoot and feet <= underfoot.height + EPSILON else None

    is_raised = (
        typed > floor + EPSILON and (ground is None or typed > ground + EPSILON) and not _is_floored(scene, token)
    )
    # A creature is under the roof of a building that has walls, unless it has been raised.
    things = [it for it in things if span(it.bottom, it.top, it.level, token.level) and (is_raised or not it.slab)]
    thing = _stood_on(space, feet, things)
    if thing and thing.top >= feet - EPSILON:
        feet, support = max(feet, thing.top), thing
        # Rocks may be stacked, each beginning where the one below it ends.
        while (higher := _stood_on(space, feet, things)) and higher.top > feet + EPSILON:
            feet, support = higher.top, higher
    overlaps += [
        it for it in things if it.kind in TALL and it.bottom < feet + token.height and it.holds(token.x, token.y)
    ]
    stance = Stance(
        typed,
        floor,
        ground,
        support,
        overlaps=tuple(it for it in overlaps if it.top > feet + EPSILON and not it.slab),
        is_perched=is_raised and token.is_flightless and not (support or (underfoot and underfoot.patch)),
    )
    return replace(token, elevation=feet, stance=stance)


def origin_on_the_ground(scene: "Scene", origin: AreaOrigin) -> AreaOrigin:
    """Return an area's origin on the ground, or on a rock or a roof that it is well within.

    An area that is placed against a house often has its origin just inside the outline. It is then beside the house.
    """
    if origin.stance:
        return origin
    space = Token("", origin.x, origin.y, scene.grid.one_space(), origin.elevation, level=origin.level)
    point = replace(space, footprint=footprint.rectangle(ORIGIN_WIDTH, ORIGIN_WIDTH, scene.grid.space))
    stood = _standing(scene, point, space, on_furniture=False)
    return replace(origin, elevation=stood.elevation, stance=stood.stance) if stood.stance else origin


def floor_under(scene: "Scene", sides: Sequence[tuple[Point, Point]], level: Level | None, caster: float) -> float:
    """Return the elevation that a spell's wall stands at, on the storey of a caster who is at the given one.

    It is on a rock or a roof only if all of it is. The ground lifts it later, as it does any wall.
    """
    if level and not level.bottom <= caster < level.top:
        caster = level.floor
    places = [it for start, end in sides for it in (start, midpoint(start, end), end)]
    probes = [Token("", x, y, scene.grid.one_space(), caster, level=level) for x, y in places]
    stances = (standing(scene, it, on_furniture=False).stance for it in probes)
    supports = (it.support if it else None for it in stances)
    if (first := next(supports)) and first.is_thing and all(it is first for it in supports):
        return first.top
    floor = storey_floor(scene, probes[1])
    return caster if caster > floor + STEP_UP and any(_is_floored(scene, it) for it in probes) else floor


def on_foot(scene: "Scene", token: Token) -> Token:
    """Return a token that the GM has typed the height of its ground for as one that follows the ground by itself."""
    stance = token.stance
    if stance and stance.support and stance.typed != stance.floor:
        following = standing(scene, replace(token, elevation=stance.floor, stance=None))
        if abs(following.elevation - token.elevation) < EPSILON:
            return following
    return token


def storey_floor(scene: "Scene", token: Token) -> float:
    """Return the elevation of the floor of a token's storey, which comes from what was typed."""
    if token.level:
        return token.level.floor
    typed, floors = token.typed, {*scene.storey_floors, *(floor for _, floor in scene.relief.storeys)}
    below = max((it for it in floors if it <= typed + EPSILON), default=None)
    if below is not None:
        return below
    # Many maps have cellars that only their floors or their walls' heights show.
    cellars = [it.top for it in scene.floors if it.top <= typed + EPSILON and it.holds(token.x, token.y)]
    cellars += [it.bottom for it in scene.all_walls() if -inf < it.bottom <= typed + EPSILON < it.top <= min(floors)]
    return max(cellars, default=min(floors))


def share_of_space(token: Token, solid: Solid) -> float:
    """Return the share of a token's space that a solid fills, as seen from above."""
    x, y, space = token.x, token.y, token.footprint
    parts = (clip_ring([(px - x, py - y) for px, py in ring], space.planes) for ring in solid.outline.rings)
    return sum(signed_area(it) for it in parts if it) / space.area


def _on_the_ground(scene: "Scene", token: Token, floor: float) -> tuple[Underfoot | None, list[Solid]]:
    """Return the ground under a token, if its storey has any, and the patches that reach into its space."""
    follows = abs(token.typed - floor) < EPSILON and not token.is_flying
    found: list[Underfoot] = []
    met: list[Solid] = []
    for level, own_floor in scene.relief.storeys:
        # Without Levels, a hill may rise past the floors of the storeys above it.
        if level == token.level and own_floor <= floor:
            near = scene.relief.near(token.bounds, level, own_floor)
            shares: list[tuple[Ground, float]] = [(it, s) for it in near if (s := share_of_space(token, it)) > SLIVER]
            underfoot = highest_under(shares, own_floor, inf if follows and own_floor == floor else token.typed)
            met += [patch for patch, _ in shares]
            if own_floor == floor or underfoot.height > floor:
                found.append(underfoot)
    return max(found, key=lambda it: it.height, default=None), met


def _is_floored(scene: "Scene", token: Token) -> bool:
    """Whether a floor under a token, or a tall wall that begins at its height, shows that it is on a storey."""
    x, y, typed = token.x, token.y, token.typed
    return any(abs(it.top - typed) <= STEP_UP and it.holds(x, y) for it in scene.floors) or any(
        it.kind == "wall" and abs(it.bottom - typed) <= STEP_UP and it.top - it.bottom >= LOWEST_STOREY and not it.lift
        for it in scene.wall_index.along(x, y, x, y, WIDEST_ROOM / 2)
    )


def _stood_on(token: Token, feet: float, things: list[Solid]) -> Solid | None:
    """Return the highest thing that fills the token's space. Houses and rocks that touch fill it together."""
    reach = feet + min(STEP_UP, token.height)
    able = [it for it in things if it.footing is Footing.ON and it.top < inf and (it.slab or it.bottom < reach)]
    masses = 0.0
    for thing in sorted(able, key=lambda it: (-it.top, it.id)):
        share = share_of_space(token, thing)
        if thing.kind in MASSES and share > SLIVER:
            share = masses = masses + share
        if share >= STANDING_ON_FROM - SLIVER:
            return thing
    return None
