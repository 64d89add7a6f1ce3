"""Most walls have no height, and a shot high in the air may well clear them."""

from math import inf

from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.levels import Level
from oslona_rules.scene.question import Question
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.corridor import Corridor

STEEP_RISE = 10.0
"""With one end this many feet above the other, a wall of unknown height may be cleared."""
HIGH_ABOVE_FLOOR = 30.0
"""So it may with both ends this far above any floor."""


def may_clear_walls(scene: Scene, question: Question, corridor: Corridor) -> bool:
    source, target = question.source, question.target
    if abs(source.elevation - target.elevation) >= STEEP_RISE - EPSILON:
        return True
    for end in source, target:
        ground = _ground_under(scene, corridor, end.x, end.y, end.elevation, end.level)
        if end.elevation - ground < HIGH_ABOVE_FLOOR - EPSILON:
            return False
    return True


def _ground_under(scene: Scene, corridor: Corridor, x: float, y: float, elevation: float, level: Level | None) -> float:
    """Return the height of the highest floor under a point.

    Many maps with storeys have no floors that the rules know of, so a wall that begins at some height shows one too.
    """
    ground = level.bottom if level and level.bottom > -inf else 0.0
    if elevation - ground < HIGH_ABOVE_FLOOR - EPSILON:
        return ground
    heights = [floor.top for floor in scene.floors if floor.holds(x, y)]
    heights += [stretch.wall.bottom for stretch in corridor.walls]
    return max([ground, *(height for height in heights if height <= elevation + EPSILON)])
