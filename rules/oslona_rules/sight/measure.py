"""One question's geometry, by the chosen method."""

from dataclasses import replace
from enum import IntEnum

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Obstacle, Scene
from oslona_rules.sight import explain
from oslona_rules.sight.body import GENEROUS, PLAIN, STRICT, best_vantage, degree_of
from oslona_rules.sight.corners import by_corners
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shares import counting
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import View

UNKNOWN_HEIGHT_RISE = 10.0


class Detail(IntEnum):
    DEGREE = 0
    """The share and the vantage may not be the best."""
    REASONS = 1
    """With obstacles and sight lines."""
    SILHOUETTE = 2


def measure(
    scene: Scene, question: Question, settings: Settings, *, creatures_count: bool, detail: Detail = Detail.REASONS
) -> View:
    shot = Shot(scene, question, settings, creatures_count)
    if shot.length <= EPSILON:
        return _straight_up_or_down(shot)
    within = _around_target(shot) if shot.solids else None
    panel = Panel(shot)
    vantage, shares, shadows = best_vantage(panel, degree_only=not detail)
    degree, low, high = degree_of(shares, PLAIN), degree_of(shares, STRICT), degree_of(shares, GENEROUS)
    least = _least(shot, within, settings) if within or shot.creatures else None
    measured = high or HALF
    shadows = counting(shadows, measured) if detail else []
    view = View(
        degree,
        low,
        high,
        shares[measured - 1],
        shot.to_map(*vantage),
        explain.deciding(shadows) if detail else (),
        explain.sight_lines(panel, shadows) if detail else (),
        "geometry",
        least,
        high is TOTAL and _rests_on_unknown_height(shot),
        explain.silhouette(panel, shadows, measured) if detail is Detail.SILHOUETTE else None,
    )
    if settings.method == "corners" and low is not TOTAL and (corners := by_corners(shot, view.hidden)):
        if high is TOTAL:
            # Only just total: the other reading is what the corners say.
            low = corners.degree
            return replace(view, low=low, degree=TOTAL if degree is TOTAL else low)
        return replace(corners, least=least, silhouette=view.silhouette)
    return view


def _straight_up_or_down(shot: Shot) -> View:
    """With no direction to face, only a floor can lie between."""
    lower, upper = min(shot.eye, shot.top), max(shot.eye, shot.bottom)
    floors = [
        solid
        for _, top, solid in shot.solids
        if solid.kind == "floor" and lower <= top <= upper and solid.holds(shot.x, shot.y)
    ]
    if not floors:
        return View(NONE, NONE, NONE, 0.0, (shot.x, shot.y))
    floor = max(floors, key=lambda solid: (solid.highest_degree, solid.id))
    return View(floor.highest_degree, floor.highest_degree, floor.highest_degree, 1.0, (shot.x, shot.y), (floor,))


def _around_target(shot: Shot) -> Obstacle | None:
    """The best declared area that holds the target but not the attacker. Any that holds the target casts no shadow."""
    around = []
    for block in list(shot.solids):
        bottom, top, solid = block
        if (
            solid.kind != "floor"
            and bottom < shot.top
            and shot.bottom < top
            and solid.holds(shot.target.x, shot.target.y)
        ):
            shot.solids.remove(block)
            if not (bottom < shot.eye and shot.feet < top and solid.holds(shot.x, shot.y)):
                around.append(solid)
    return max(around, key=lambda solid: (solid.highest_degree, solid.id), default=None)


def _least(shot: Shot, within: Obstacle | None, settings: Settings) -> tuple[str, Obstacle] | None:
    if within:
        return "inside", within
    if settings.method == "corners" or abs(shot.feet - shot.bottom) > EPSILON:
        return None
    dx, dy = shot.dx, shot.dy
    needed = max(
        shot.target.footprint.half_width(dx, dy), shot.viewer.footprint.half_width(dx, dy) if shot.viewer else 0
    )
    squarely = [
        (d, token.id, token)
        for d, v, token in shot.creatures
        if 0 < d < shot.length
        and abs(v) <= (half_width := token.footprint.half_width(dx, dy)) / 2 + EPSILON
        and half_width >= needed - EPSILON
        and abs(token.elevation - shot.feet) <= EPSILON
        and token.active
        and not token.prone
    ]
    return ("in_the_way", max(squarely)[2]) if squarely else None


def _rests_on_unknown_height(shot: Shot) -> bool:
    if abs(shot.feet - shot.bottom) < UNKNOWN_HEIGHT_RISE - EPSILON:
        return False
    _, shares, _ = best_vantage(Panel(shot, known_heights_only=True), degree_only=True)
    return degree_of(shares, GENEROUS) <= THREE_QUARTERS
