"""From shadows to what a GM is shown: the obstacles that decided, the sight lines and the silhouette."""

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows.shadow import Band, Shadow
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import Shade, SightLine, Silhouette

MOST_OBSTACLES = 8
LINE_PLACES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Where the drawn sight lines end, as shares of the panel's width."""


def deciding(shadows: list[Shadow]) -> tuple[Obstacle, ...]:
    """Return the obstacles that hide something not already hidden by one nearer to the attacker, the widest first.

    Distances and widths are rounded before they are compared, so that ids settle ties and rounding errors do not.
    """
    if len(shadows) < 2:
        return (shadows[0].obstacle,) if shadows else ()
    widths: dict[str, float] = {}
    obstacles: dict[str, Obstacle] = {}
    covered: list[tuple[float, float]] = []
    for shadow in sorted(shadows, key=lambda it: (it.band is not None, round(it.distance * 1e6), it.obstacle.id)):
        left, right, key = shadow.left, shadow.right, shadow.obstacle.id
        uncovered = right - left
        for start, stop in covered:
            if start < right and stop > left:
                uncovered -= (stop if stop < right else right) - (start if start > left else left)
        if uncovered > 1e-6:
            widths[key] = widths.get(key, 0.0) + uncovered
            obstacles[key] = shadow.obstacle
            if shadow.band is None:
                covered = _joined(covered, left, right)
    order = sorted(widths, key=lambda key: (-round(widths[key] * 1e6), key))
    return tuple(obstacles[key] for key in order[:MOST_OBSTACLES])


def _joined(strips: list[tuple[float, float]], left: float, right: float) -> list[tuple[float, float]]:
    """Return the strips from left to right, with a new one that has swallowed all those that it touches."""
    apart = []
    for start, stop in strips:
        if stop < left or start > right:
            apart.append((start, stop))
        else:
            left, right = (start if start < left else left), (stop if stop > right else right)
    return sorted([*apart, (left, right)])


def sight_lines(shot: Shot, panel: Panel, shadows: list[Shadow]) -> tuple[SightLine, ...]:
    """Return lines to points across the target, at half of its crouching height."""
    x, y, width, height = shot.target.x, shot.target.y, panel.width, (panel.feet + panel.crouch) / 2
    lines = []
    for place in LINE_PLACES:
        aside = panel.left + width * place
        blocked = False
        for shadow in shadows:
            if shadow.left <= aside <= shadow.right and (
                (band := shadow.band) is None
                or shadow.between(aside, band.low_left, band.low_right)
                <= height
                <= shadow.between(aside, band.high_left, band.high_right)
            ):
                blocked = True
                break
        lines.append(SightLine(x - aside * shot.dy, y + aside * shot.dx, blocked))
    return tuple(lines)


def silhouette(panel: Panel, shadows: list[Shadow], degree: Degree) -> Silhouette:
    shades = []
    for shadow in shadows:
        band = shadow.band or Band(panel.feet, panel.feet, panel.head, panel.head)
        corners = (
            (shadow.left, band.low_left),
            (shadow.right, band.low_right),
            (shadow.right, band.high_right),
            (shadow.left, band.high_left),
        )
        shades.append(Shade(tuple((aside - panel.left, z - panel.feet) for aside, z in corners), shadow.obstacle))
    measured = panel.head if degree is TOTAL else panel.crouch
    return Silhouette(panel.width, panel.head - panel.feet, measured - panel.feet, tuple(shades))
