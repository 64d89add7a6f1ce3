"""Measures one question by the chosen method. This is the way into the geometry, and takes its steps in order."""

from dataclasses import replace
from enum import IntEnum
from math import cos, dist, inf, sin, tau

from oslona_rules.degree import GENEROUS, HALF, NONE, PLAIN, STRICT, THREE_QUARTERS, TOTAL
from oslona_rules.errors import CrowdedShotError
from oslona_rules.geometry.plane import EPSILON, Point, bearing
from oslona_rules.scene.obstacles import span
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.as_met import as_three_quarters
from oslona_rules.sight.body import best_look
from oslona_rules.sight.corners import by_corners
from oslona_rules.sight.corridor import Corridor, Panel, corridor_of, panel_of
from oslona_rules.sight.minimums import minimum_of
from oslona_rules.sight.shot import Shot, shot_of
from oslona_rules.sight.spreading import is_sealed_off
from oslona_rules.sight.view import View, deciding, sight_lines, silhouette
from oslona_rules.sight.woods import Branches

MOST_QUICK_EFFORT = 100
"""A shot of this effort takes two or three milliseconds at worst."""


class Detail(IntEnum):
    """How much a caller wants to know. Less is quicker, and the degree is the same."""

    DEGREE = 0
    """The share and the vantage may not be the best."""
    REASONS = 1
    """The obstacles and the sight lines are found too."""
    SILHOUETTE = 2


def measure(
    scene: Scene,
    question: CoverQuestion,
    settings: Settings,
    *,
    creatures_count: bool,
    detail: Detail = Detail.REASONS,
    quick_only: bool = False,
) -> list[View]:
    """Find what lies between the two ends, and how much of the target it hides.

    There is one view, unless an end has a solid wall through its centre and may be on either side of it. Then there is
    one for each side. With `quick_only`, a shot that may take long raises CrowdedShotError instead.
    """
    shot = shot_of(scene, question)
    if shot.length <= EPSILON:
        return [_straight_up_or_down(scene, question, shot)]
    corridor = corridor_of(scene, shot, question, settings, creatures_count, quick_only)
    questions = _on_each_side(scene, question) if corridor.has_wall_through_centre else [question]
    if quick_only and len(questions) * _effort(shot, corridor, settings) > MOST_QUICK_EFFORT:
        raise CrowdedShotError
    views = []
    for asked in questions:
        if asked is not question:
            shot = shot_of(scene, asked)
            corridor = corridor_of(scene, shot, asked, settings, creatures_count, quick_only)
        view = _view(scene, asked, settings, shot, corridor, detail)
        if view.generous is TOTAL and isinstance(asked.source, AreaOrigin) and asked.source.radius is not None:
            if quick_only:
                raise CrowdedShotError
            view = replace(view, sealed_off=is_sealed_off(scene, shot, asked.source.radius))
        views.append(view)
    return views


def _on_each_side(scene: Scene, question: CoverQuestion) -> list[CoverQuestion]:
    sources = placements(scene, question.source) if isinstance(question.source, Token) else [question.source]
    return [
        replace(question, source=it, target=target) for it in sources for target in placements(scene, question.target)
    ]


def _effort(shot: Shot, corridor: Corridor, settings: Settings) -> int:
    """Estimate the work of a shot, in walls."""
    effort = len(corridor.walls) + len(corridor.bystanders)
    for it in corridor.solids:
        effort += 5 + it.solid.corners // 16
    if settings.method == "corners":
        return (effort + 1) * sum(row.spaces for row in shot.target.footprint.rows)
    if effort > MOST_QUICK_EFFORT:
        # A wall that hides from head to foot by itself takes a third of the work. Few shots need to count them.
        lowest, highest = shot.lowest, shot.highest
        plain = [it for it in corridor.walls if it.bottom <= lowest and it.top >= highest and not it.wall.limited]
        effort -= len(plain) * 2 // 3
    return effort


def _view(
    scene: Scene, question: CoverQuestion, settings: Settings, shot: Shot, corridor: Corridor, detail: Detail
) -> View:
    panel = panel_of(shot, corridor)
    view = _by_method(shot, corridor, panel, settings, detail)
    if view.generous is TOTAL:
        view = _with_doubts(scene, question, shot, corridor, panel, view)
    if view.strict < THREE_QUARTERS and (raised := _with_low_walls_raised(shot, corridor)):
        view = _higher_of(view, _by_method(shot, raised, replace(panel, crouch=panel.head), settings, detail))
    branches = None if scene.wood_index.is_empty else Branches(scene, shot)
    minimum = minimum_of(scene, shot, corridor, panel, settings, view.strict, branches)
    if minimum:
        return replace(view, minimum=minimum)
    if detail and branches and not view.obstacles:
        view.thin_branches = branches.feet
    return view


def _by_method(shot: Shot, corridor: Corridor, panel: Panel, settings: Settings, detail: Detail) -> View:
    view = _by_body(shot, corridor, panel, detail)
    return _with_corners(shot, corridor, panel, view, detail) if settings.method == "corners" else view


def _by_body(shot: Shot, corridor: Corridor, panel: Panel, detail: Detail) -> View:
    look = best_look(shot, corridor, panel, degree_only=detail is Detail.DEGREE)
    generous = look.hidden.degree(GENEROUS)
    # A close call is explained by the degree that it nearly reaches, and no cover by how far it is from half.
    explained = generous or HALF
    shadows = [it for it in look.full_height + look.banded if it.counts_towards(explained)] if detail else []
    return View(
        degree=look.hidden.degree(PLAIN),
        strict=look.hidden.degree(STRICT),
        generous=generous,
        hidden=look.hidden.towards(explained),
        vantage=shot.to_map(*look.vantage),
        obstacles=deciding(shadows) if detail else (),
        lines=sight_lines(shot, panel, shadows) if detail else (),
        silhouette=silhouette(panel, shadows, explained) if detail is Detail.SILHOUETTE else None,
    )


def _with_corners(shot: Shot, corridor: Corridor, panel: Panel, by_body: View, detail: Detail) -> View:
    """The corners method knows no total cover, so the body method says whether there is any."""
    if by_body.strict is TOTAL:
        return by_body
    corners = by_corners(shot, corridor, panel, by_body.hidden, degree_only=detail is Detail.DEGREE)
    if corners is None:
        return by_body
    if by_body.generous is TOTAL:
        # It is only just total, and the other reading is what the corners say.
        return replace(by_body, strict=corners.degree, degree=TOTAL if by_body.degree is TOTAL else corners.degree)
    return replace(corners, silhouette=by_body.silhouette)


def _straight_up_or_down(scene: Scene, question: CoverQuestion, shot: Shot) -> View:
    """With no direction to face, only a floor or branches can lie between."""
    lower, upper = min(shot.eye, shot.target_head), max(shot.eye, shot.target_feet)
    floors = [floor for floor in shot.floors if lower <= floor.top <= upper and floor.holds(shot.x, shot.y)]
    if not floors:
        return View(NONE, NONE, NONE, hidden=0.0, vantage=(shot.x, shot.y), minimum=Branches(scene, shot).minimum(NONE))
    floor = max(floors, key=lambda solid: (solid.highest_degree, not solid.guessed, solid.id))
    degree, radius = floor.highest_degree, question.source.radius if isinstance(question.source, AreaOrigin) else None
    sealed_off = degree is TOTAL and radius is not None and is_sealed_off(scene, shot, radius)
    guess = floor if floor.guessed else None
    return View(degree, degree, degree, 1.0, (shot.x, shot.y), obstacles=(floor,), sealed_off=sealed_off, guess=guess)


# A low wall with no degree of its own gives three-quarters where it hides that much of the whole body.


def is_high_for(top: float, feet: float, head: float) -> bool:
    """Whether a low wall is high enough for that. It is not for a human on their feet, whoever is looking."""
    return top >= feet + GENEROUS.three_quarters * (head - feet) - EPSILON


def _with_low_walls_raised(shot: Shot, corridor: Corridor) -> Corridor | None:
    """Return the corridor with such low walls giving three-quarters, or None if it has none."""
    heights = shot.target_feet, shot.target_head
    walls = {it for it in corridor.walls if it.wall.hides_the_small and is_high_for(it.top, *heights)}
    solids = [it for it in corridor.solids if it.solid.hides_the_small and is_high_for(it.top, *heights)]
    if not walls and not solids:
        return None
    return replace(
        corridor,
        walls=[replace(it, wall=as_three_quarters(it.wall)) if it in walls else it for it in corridor.walls],
        solids=[replace(it, solid=as_three_quarters(it.solid)) if it in solids else it for it in corridor.solids],
    )


def _higher_of(crouching: View, whole: View) -> View:
    """The whole body counts only towards three-quarters."""
    if whole.generous is not THREE_QUARTERS or whole.strict + whole.generous <= crouching.strict + crouching.generous:
        return crouching
    return replace(whole, degree=max(whole.degree, crouching.degree), strict=max(whole.strict, crouching.strict))


# Total cover refuses nothing where it rests on a guess, or on walls of no height that a high shot may well clear.

STEEP_RISE = 10.0
"""With one end this many feet above the other, a wall of unknown height may be cleared."""
HIGH_ABOVE_FLOOR = 30.0
"""So it may with both ends this far above any floor."""


def _with_doubts(
    scene: Scene, question: CoverQuestion, shot: Shot, corridor: Corridor, panel: Panel, view: View
) -> View:
    """Return a view of total cover with the reason, if there is one, why it may not be total after all."""

    def is_open_without(rest: Corridor) -> bool:
        return best_look(shot, corridor, panel, degree_only=True, hiding=rest).hidden.degree(GENEROUS) is not TOTAL

    known = corridor
    if _may_clear_walls(scene, question, corridor):
        known = corridor.without(lambda obstacle, top: top == inf and obstacle.highest_degree is TOTAL)
        if known is not corridor and is_open_without(known):
            return replace(view, unknown_height=True)
    guesses = [it.wall for it in known.walls if it.wall.guessed] + [it.solid for it in known.solids if it.solid.guessed]
    if guesses and is_open_without(known.without(lambda obstacle, _: obstacle.guessed)):
        deciding_ones = [it for it in view.obstacles if it in guesses]
        return replace(view, guess=deciding_ones[0] if deciding_ones else min(guesses, key=lambda it: it.id))
    return view


def _may_clear_walls(scene: Scene, question: CoverQuestion, corridor: Corridor) -> bool:
    ends = question.source, question.target
    return abs(ends[0].elevation - ends[1].elevation) >= STEEP_RISE - EPSILON or all(
        end.elevation - _floor_under(scene, corridor, end) >= HIGH_ABOVE_FLOOR - EPSILON for end in ends
    )


def _floor_under(scene: Scene, corridor: Corridor, end: Token | AreaOrigin) -> float:
    """Return the height of the highest floor or ground under one end.

    Many maps with storeys have no floors that the rules know of, so a wall that begins at some height shows one too.
    """
    ground = end.level.floor if end.level else 0.0
    if stance := end.stance:
        ground = stance.support.top if stance.support else ground if stance.ground is None else stance.ground
    if end.elevation - ground < HIGH_ABOVE_FLOOR - EPSILON:
        return ground
    heights = [floor.top for floor in scene.floors if floor.holds(end.x, end.y)]
    heights += [it.wall.bottom for it in corridor.walls]
    return max([ground, *(height for height in heights if height <= end.elevation + EPSILON)])


# Which side of a solid wall a token is on, when the wall runs right through its centre.
#
# That happens to a Large token that squeezes along a corridor, since its centre lies on a grid line.

SHIFT = 0.01
"""A token is put this many feet to one side of the wall."""
SAME_DIRECTION = 1e-4


def placements(scene: Scene, token: Token) -> list[Token]:
    """Return the token once for each side that it may be on. That is once, if it is in no wall or its side is known."""
    centre = token.x, token.y
    rays = _rays(scene, token)
    if not rays:
        return [token]
    # The walls cut the full turn round the centre into sectors, each from one ray to the next.
    sectors = [(start, end - start) for start, end in zip(rays, [*rays[1:], rays[0] + tau], strict=True)]
    sectors = [(start, angle) for start, angle in sectors if angle > SAME_DIRECTION]
    for place in token.trail:
        came_from = bearing(centre, place)
        holding = [
            (start, angle)
            for start, angle in sectors
            if SAME_DIRECTION < (came_from - start) % tau < angle - SAME_DIRECTION
        ]
        if holding and dist(centre, place) > SHIFT:
            sectors = holding
            break
    return [
        _shifted(token, (SHIFT * cos(start + angle / 2), SHIFT * sin(start + angle / 2))) for start, angle in sectors
    ]


def _rays(scene: Scene, token: Token) -> list[float]:
    """Return the directions in which solid walls leave the token's centre, in rising order."""
    centre, eye = (token.x, token.y), token.eye
    return sorted(
        bearing(centre, end)
        for wall in scene.wall_index.along(*centre, *centre, EPSILON)
        if wall.is_opaque and wall.distance_to(*centre) < EPSILON
        if (heights := span(wall.bottom, wall.top, wall.level, token.level)) and heights.bottom <= eye <= heights.top
        for end in wall.ends
        if dist(centre, end) > 10 * EPSILON
    )


def _shifted(token: Token, shift: Point) -> Token:
    dx, dy = shift
    return replace(token, x=token.x + dx, y=token.y + dy, shift=shift)
