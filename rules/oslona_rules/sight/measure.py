"""One question's geometry, by the chosen method."""

from dataclasses import replace
from enum import IntEnum

from oslona_rules.degree import GENEROUS, HALF, NONE, PLAIN, STRICT, TOTAL
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.question import Question, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.sight import explain
from oslona_rules.sight.body import best_look
from oslona_rules.sight.corners.method import by_corners
from oslona_rules.sight.corridor import Corridor, corridor_of
from oslona_rules.sight.minimums import creature_in_the_way, inside_an_area
from oslona_rules.sight.panel import Panel, panel_of
from oslona_rules.sight.shares import counting_towards
from oslona_rules.sight.shot import Shot, shot_of
from oslona_rules.sight.view import View

UNKNOWN_HEIGHT_RISE = 10.0
"""With one end this far above the other, a wall of unknown height may well be cleared."""


class Detail(IntEnum):
    """How much a caller wants to know. Less is quicker, and the degree is the same."""

    DEGREE = 0
    """The share and the vantage may not be the best."""
    REASONS = 1
    """The obstacles and the sight lines are found too."""
    SILHOUETTE = 2


def measure(
    scene: Scene, question: Question, settings: Settings, *, creatures_count: bool, detail: Detail = Detail.REASONS
) -> View:
    """Find what lies between the two ends, and how much of the target it hides."""
    shot = shot_of(scene, question)
    if shot.length <= EPSILON:
        return _straight_up_or_down(shot)
    corridor = corridor_of(scene, shot, question, settings, creatures_count)
    panel = panel_of(shot, corridor)
    view = _by_body(shot, corridor, panel, detail)
    minimum = inside_an_area(shot, corridor) if corridor.around_target else None
    if settings.method == "corners":
        view = _with_corners(shot, corridor, panel, view)
    elif corridor.bystanders:
        minimum = minimum or creature_in_the_way(shot, corridor)
    return replace(view, minimum=minimum) if minimum else view


def _by_body(shot: Shot, corridor: Corridor, panel: Panel, detail: Detail) -> View:
    look = best_look(shot, corridor, panel, degree_only=detail is Detail.DEGREE)
    generous = look.hidden.degree(GENEROUS)
    # A close call is explained by the degree that it nearly reaches, and no cover by how far it is from half.
    explained = generous or HALF
    shadows = counting_towards(explained, look.shadows) if detail else []
    return View(
        degree=look.hidden.degree(PLAIN),
        strict=look.hidden.degree(STRICT),
        generous=generous,
        hidden=look.hidden.towards(explained),
        vantage=shot.to_map(*look.vantage),
        obstacles=explain.deciding(shadows) if detail else (),
        lines=explain.sight_lines(shot, panel, shadows) if detail else (),
        unknown_height=generous is TOTAL and _rests_on_unknown_height(shot, corridor, panel),
        silhouette=explain.silhouette(panel, shadows, explained) if detail is Detail.SILHOUETTE else None,
    )


def _with_corners(shot: Shot, corridor: Corridor, panel: Panel, by_body: View) -> View:
    """The corners method knows no total cover, so the body method says whether there is any."""
    if by_body.strict is TOTAL or (corners := by_corners(shot, corridor, panel, by_body.hidden)) is None:
        return by_body
    if by_body.generous is TOTAL:
        # It is only just total, and the other reading is what the corners say.
        return replace(by_body, strict=corners.degree, degree=TOTAL if by_body.degree is TOTAL else corners.degree)
    return replace(corners, silhouette=by_body.silhouette)


def _straight_up_or_down(shot: Shot) -> View:
    """With no direction to face, only a floor can lie between."""
    lower, upper = min(shot.eye, shot.target_head), max(shot.eye, shot.target_feet)
    floors = [floor for floor in shot.floors if lower <= floor.top <= upper and floor.holds(shot.x, shot.y)]
    if not floors:
        return View(NONE, NONE, NONE, hidden=0.0, vantage=(shot.x, shot.y))
    floor = max(floors, key=lambda solid: (solid.highest_degree, solid.id))
    degree = floor.highest_degree
    return View(degree, degree, degree, hidden=1.0, vantage=(shot.x, shot.y), obstacles=(floor,))


def _rests_on_unknown_height(shot: Shot, corridor: Corridor, panel: Panel) -> bool:
    """Whether total cover would be gone without the obstacles that have no top, for a shot that may clear them."""
    if abs(shot.source_feet - shot.target_feet) < UNKNOWN_HEIGHT_RISE - EPSILON:
        return False
    return (
        best_look(shot, corridor, panel, degree_only=True, known_heights_only=True).hidden.degree(GENEROUS) is not TOTAL
    )
