"""From shadows to what a GM is shown: the obstacles that decided, the sight lines and the silhouette."""

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows import Shadow
from oslona_rules.sight.view import Silhouette

MOST_OBSTACLES = 8
COLUMNS = (0.1, 0.3, 0.5, 0.7, 0.9)


def deciding(shadows: list[Shadow]) -> tuple[Obstacle, ...]:
    """Those that hide something not already hidden by one nearer to the attacker, the widest first."""
    if len(shadows) < 2:
        return tuple(shadow[5] for shadow in shadows)
    widths: dict[str, float] = {}
    obstacles: dict[str, Obstacle] = {}
    covered: list[tuple[float, float]] = []
    for u0, u1, _, band, _, obstacle in sorted(shadows, key=lambda s: (s[3] is not None, round(s[4] * 1e6), s[5].id)):
        new, reached = u1 - u0, u0
        for start, stop in covered:
            if start < u1 and stop > reached:
                new -= min(stop, u1) - max(start, reached)
                reached = min(stop, u1)
        if new > 1e-6:
            widths[obstacle.id] = widths.get(obstacle.id, 0.0) + new
            obstacles[obstacle.id] = obstacle
            if band is None:
                covered.append((u0, u1))
                covered.sort()
    order = sorted(widths, key=lambda key: (-round(widths[key] * 1e6), key))
    return tuple(obstacles[key] for key in order[:MOST_OBSTACLES])


def sight_lines(panel: Panel, shadows: list[Shadow]) -> tuple[tuple[float, float, bool], ...]:
    """To points across the target, at half of its crouching height."""
    shot = panel.shot
    x, y, height = shot.target.x, shot.target.y, (shot.bottom + panel.crouch) / 2
    lines = []
    for column in COLUMNS:
        u = panel.left + (panel.right - panel.left) * column
        blocked = False
        for u0, u1, _, band, _, _ in shadows:
            if u0 <= u <= u1:
                t = (u - u0) / (u1 - u0)
                if band is None or band[0] + (band[1] - band[0]) * t <= height <= band[2] + (band[3] - band[2]) * t:
                    blocked = True
                    break
        lines.append((x - u * shot.dy, y + u * shot.dx, blocked))
    return tuple(lines)


def silhouette(panel: Panel, shadows: list[Shadow], degree: Degree) -> Silhouette:
    feet, head = panel.shot.bottom, panel.shot.top
    drawn = []
    for u0, u1, _, band, _, obstacle in shadows:
        low0, low1, high0, high1, _ = band or (feet, feet, head, head, False)
        corners = (u0, low0), (u1, low1), (u1, high1), (u0, high0)
        drawn.append((tuple((u - panel.left, z - feet) for u, z in corners), obstacle))
    measured = head if degree is TOTAL else panel.crouch
    return Silhouette(panel.right - panel.left, head - feet, measured - feet, tuple(drawn))
