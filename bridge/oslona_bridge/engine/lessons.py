"""How a scene would have to change, for a shot to be ruled as the GM overruled it.

The shot is taken again on versions of the scene that might suit the GM better. A lesson either changes the tags of what
the scene already has, or adds an obstacle where the GM saw one and the rules did not.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import zip_longest
from math import dist, inf

from oslona_bridge.basics.fields import DEGREES, DegreeName, Json
from oslona_bridge.engine.accounts import Decider, decider_of
from oslona_bridge.engine.asking import Case, question_of, rule_on
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.engine.protocol.changes import LessonPart
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.foundry.board import Board, Edit, edit_of
from oslona_bridge.foundry.documents import Document, RegionDocument
from oslona_bridge.foundry.storeys import NamedStorey, storey_of_token, storeys_of
from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Bounds, Point, crossing, edges
from oslona_rules.geometry.shapes import polygon
from oslona_rules.ruling.engine import Ruling
from oslona_rules.scene.obstacles import PRESETS, Solid, Wall, span
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.tokens import Token

USUAL_HEIGHTS = (3.0, 4.5, 7.0)
"""In feet, those of a table, a boulder and a wall that hides a standing person."""


@dataclass(frozen=True)
class Attempt:
    board: Board
    case: Case
    chosen: DegreeName
    """The GM's degree."""
    parts: tuple[LessonPart, ...] = ()
    """What has been done to the scene so far."""

    @staticmethod
    def of(board: Board, case: Case, chosen: DegreeName) -> "Attempt":
        """Returns a logged shot without any word of the GM's on it, such as a degree that was kept."""
        question = case.question.model_copy(update={"kept": None})
        return Attempt(board, case.model_copy(update={"question": question, "override": None}), chosen)

    def on(self, now: Board) -> "Attempt":
        """Returns the same shot among today's obstacles and tags, with the tokens and doors as they were."""
        edits = [Edit("tokens", key, None) for key in now.tokens if key not in self.board.tokens]
        for key, token in self.board.tokens.items():
            edits.append(edit_of("tokens", token, flags=now.tokens.get(key, token).flags))
        for key, wall in self.board.walls.items():
            if (door := now.walls.get(key)) and door.ds != wall.ds:
                edits.append(edit_of("walls", door, ds=wall.ds))
        return replace(self, board=now.changed(edits, []))

    @cached_property
    def question(self) -> CoverQuestion:
        return question_of(self.board, self.case.question, None)

    @cached_property
    def ruling(self) -> Ruling:
        return rule_on(self.board, self.case)[1]

    @property
    def wanted(self) -> Degree:
        return DEGREES[self.chosen]

    @property
    def is_right(self) -> bool:
        return self.ruling.degree is self.wanted

    def after(self, edits: Iterable[Edit], part: LessonPart) -> "Attempt":
        return replace(self, board=self.board.changed(edits, []), parts=(*self.parts, part))

    def tops_above(self, feet: float) -> list[float]:
        """Returns the tops that are worth trying for something in front of the target, the lowest first.

        They are in the scene's units, and are all above an elevation in feet.
        """
        target = self.question.target
        heights = sorted({*USUAL_HEIGHTS, target.height + 1, 2 * target.height})
        tops = (target.elevation + height for height in heights)
        return [round(top / self.board.dimensions.feet_per_unit, 2) for top in tops if top > feet]


def first_right(attempts: Iterable[Attempt]) -> Attempt | None:
    return next((attempt for attempt in attempts if attempt.is_right), None)


MOST_LOWERED = 12
"""A shot through more obstacles than this was let through for some reason that is not on the map."""
MOST_TRIED = 6


def lowered(first: Attempt) -> Attempt | None:
    """Returns the scene with the GM's degree on every obstacle that gives more, or None if too much is left.

    A ruling names only what is in front, so each tag may bring another obstacle to light. The shot may end up with
    less than the GM's degree, because a wall that is no longer solid is ignored by an attacker who stands at it.
    """
    attempt = first
    deciders: list[Decider] = []
    while attempt.ruling.degree > first.wanted and len(deciders) < MOST_LOWERED:
        too_much = [it for it in attempt.ruling.obstacles if it.highest_degree > first.wanted and it.kind != "floor"]
        if not too_much:
            return None
        deciders.append(decider_of(first.board.dimensions, too_much[0]))
        attempt = _retagged(attempt, deciders[-1])
    if attempt.ruling.degree > first.wanted:
        return None
    # An obstacle that hid only a sliver may have come first, and need not lose its tag.
    for decider in deciders[:-1]:
        others = [it for it in deciders if it is not decider]
        if (fewer := reduce(_retagged, others, first)).ruling.degree <= first.wanted:
            attempt, deciders = fewer, others
    return attempt


def raised(first: Attempt) -> Attempt | None:
    """Returns the scene with the GM's degree on one obstacle between the two, or None if no such tag does it."""
    dimensions = first.board.dimensions
    for obstacle in crossed(first)[:MOST_TRIED]:
        decider = decider_of(dimensions, obstacle)
        if found := first_right(_retagged(first, decider, top) for top in (None, *first.tops_above(obstacle.top))):
            return found
    creatures = [decider_of(dimensions, it) for it in first.ruling.obstacles if isinstance(it, Token)]
    return first_right(_retagged(first, creature) for creature in creatures)


def crossed(attempt: Attempt) -> list[Wall | Solid]:
    """Returns what a sight line crosses at the target's height, even if it gives no cover. The nearest comes first."""
    target, view = attempt.question.target, attempt.ruling.view
    ends = [(target.x, target.y), *((line.x, line.y) for line in view.lines)]
    scene = _without_tags_of_none(attempt.board, attempt.chosen).scene
    xs, ys = zip(view.vantage, *ends, strict=True)
    around = Bounds(min(xs), min(ys), max(xs), max(ys))
    walls = (it for it in scene.all_walls() if _reaches(around, it.ax, it.ay, it.bx, it.by) and not it.open)
    solids = (it for group in scene.solids.values() for it in group if _reaches(around, *it.bounds))
    obstacles: list[Wall | Solid] = [*walls, *(solid for solid in solids if solid.kind != "floor")]
    nearest: dict[Wall | Solid, float] = {}
    for obstacle in obstacles:
        heights = span(obstacle.bottom, obstacle.top, obstacle.level, target.level)
        if heights and heights.bottom < target.elevation + target.height / 2 and heights.top > target.elevation:
            shares = (crossing(*end, *view.vantage, *a, *b) for a, b in _sides_of(obstacle) for end in ends)
            nearest[obstacle] = min((share for share in shares if share is not None), default=inf)
    return sorted((it for it, share in nearest.items() if share < inf), key=lambda it: (nearest[it], it.id))


def _reaches(bounds: Bounds, ax: float, ay: float, bx: float, by: float) -> bool:
    """Returns whether the upright box with these opposite corners meets the bounds."""
    left, top, right, bottom = bounds
    return max(ax, bx) >= left and min(ax, bx) <= right and max(ay, by) >= top and min(ay, by) <= bottom


def _sides_of(obstacle: Wall | Solid) -> list[tuple[Point, Point]]:
    if isinstance(obstacle, Wall):
        return [obstacle.ends]
    return [side for ring in obstacle.outline.rings for side in edges(ring)]


def _without_tags_of_none(board: Board, cover: str) -> Board:
    """An area that is tagged to give no cover has no solid, so it could not be found to get its cover back."""
    tiles = [edit_of("tiles", it, flags=_flags(it, {"cover": cover})) for it in board.tiles.values() if _is_none(it)]
    regions = [
        edit_of("regions", it, flags=_flags(it, {"cover": cover})) for it in board.regions.values() if _is_none(it)
    ]
    return board.changed([*tiles, *regions], []) if tiles or regions else board


def _is_none(document: Document) -> bool:
    return document.flags.oslona.cover == "none"


def _retagged(attempt: Attempt, decider: Decider, top: float | None = None) -> Attempt:
    """Returns the attempt with the GM's degree on a whole obstacle, and with this top if one is given."""
    board = attempt.board
    whole = Obstacles(board).whole(decider)
    tag: Json = {"cover": attempt.chosen} | ({} if top is None else {"top": top})
    if whole.collection == "regions":
        edits = list(_region_edits(board.regions[decider.id], whole.shapes, tag))
    else:
        documents = [getattr(board, whole.collection)[key] for key in sorted(whole.ids)]
        edits = [edit_of(whole.collection, it, flags=_flags(it, tag)) for it in documents]
    name = decider.name if whole.collection == "tokens" else ""
    kind = "secret" if decider.secret else decider.kind
    return attempt.after(
        edits, LessonPart(how="retag", kind=kind, name=name, pieces=len(whole.ids), taller="top" in tag)
    )


def _region_edits(region: RegionDocument, own: tuple[int, ...], tag: Json) -> Iterator[Edit]:
    """One obstacle among several moves to a region of its own. A region with behaviours is tagged whole."""
    source = region.model_dump(by_alias=True, exclude_unset=True)
    shapes = list(enumerate(source.get("shapes", ())))
    left = [shape for index, shape in shapes if index not in own]
    tagged = source | {"flags": _flags(region, tag)}
    if region.behaviors or all(shape.get("hole") for shape in left):
        yield Edit("regions", region.id, tagged)
        return
    taken = [shape for index, shape in shapes if index in own or (shape.get("hole") and index > own[0])]
    yield Edit("regions", region.id, source | {"shapes": left})
    yield Edit("regions", f"{region.id}.{len(left)}", tagged | {"shapes": taken})


def _flags(document: Document, tag: Json) -> Json:
    flags = document.flags.model_dump(by_alias=True, exclude_defaults=True)
    return flags | {"oslona": flags.get("oslona", {}) | tag}


NEW_ID = "lesson"
LOOKING_STEP = 1.25
"""The picture is looked at every this many feet near the target, where cover usually is."""
LOOKING_GROWTH = 1.25
"""Each step is this much longer than the one before."""
MOST_LOOKS = 10
LARGEST_THING = 400
"""In square feet. A larger outline is a floor, a rug or a roof."""
LINE_WIDTHS = (1, 1.5, 2.5)
"""As shares of the target's width."""
UNRESTRICTED = {"move": 0, "sight": 0, "light": 0, "sound": 0}


def storey_of(attempt: Attempt) -> NamedStorey:
    """Returns the storey that the target stood on."""
    return storey_of_token(attempt.board, storeys_of(attempt.board), attempt.question.target)


def points_between(attempt: Attempt) -> list[Point]:
    """Returns the points at which to look for a thing in the picture, in canvas pixels, from the target outwards."""
    source, target = attempt.question.source, attempt.question.target
    dx, dy, length = _towards_source(attempt)
    last = length - (source.footprint.half_width(-dy, dx) if isinstance(source, Token) else 0)
    points: list[Point] = []
    along, step = target.footprint.half_width(-dy, dx) - LOOKING_STEP / 2, LOOKING_STEP
    while along < last and len(points) < MOST_LOOKS:
        points.append(attempt.board.dimensions.to_pixels(target.x + dx * along, target.y + dy * along))
        along, step = along + step, step * LOOKING_GROWTH
    return points


def outlined(first: Attempt, proposals: Iterable[Proposal]) -> Attempt | None:
    """Returns the scene with the first of these outlines that gives the GM's degree, or None if none does.

    Each is tried at its usual height before any is made taller, or a stool would win over the table behind it.
    """
    by_height = zip_longest(*(_with_outline(first, it) for it in proposals if _may_be_it(first, it)))
    return first_right(attempt for attempts in by_height for attempt in attempts if attempt)


def with_line(first: Attempt) -> Attempt | None:
    """Returns the scene with the shortest and lowest line in front of the target that gives the GM's degree."""
    return first_right(_with_lines(first))


def _may_be_it(attempt: Attempt, proposal: Proposal) -> bool:
    """The ground that one of the two stands on is not a thing between them."""
    shape = polygon(tuple(attempt.board.dimensions.to_feet(*corner) for corner in proposal.outline))
    source, target = attempt.question.source, attempt.question.target
    ends = [polygon(((x, y), (x + 0.1, y), (x, y + 0.1))) for x, y in ((source.x, source.y), (target.x, target.y))]
    sight = polygon(((source.x, source.y), *((line.x, line.y) for line in attempt.ruling.view.lines)))
    is_between = sight.is_empty or shape.intersects(sight)
    return 0 < shape.area < LARGEST_THING and is_between and not any(shape.intersects(end) for end in ends)


def _with_outline(first: Attempt, proposal: Proposal) -> Iterator[Attempt]:
    """Yields the outline as what it looks like, with the GM's degree, and then ever taller."""
    storey, preset = storey_of(first), PRESETS[proposal.preset]
    is_band = storey.level is None and len(storeys_of(first.board)) > 1
    heights = {"bottom": storey.elevation, "top": storey.top} if is_band else {}
    points = [number for corner in proposal.outline for number in corner]
    region = {
        "shapes": [{"type": "polygon", "points": points, "hole": False}],
        "elevation": heights,
        "levels": [storey.level] if storey.level else [],
    }
    tag: Json = {"preset": proposal.preset} | ({} if preset.highest_degree is first.wanted else {"cover": first.chosen})
    tops = first.tops_above(first.question.target.elevation + preset.height) if preset.height else []
    for taller in ({}, *({"top": top} for top in tops)):
        edit = Edit("regions", NEW_ID, region | {"flags": {"oslona": tag | taller}})
        yield first.after([edit], LessonPart(how="outline", kind=proposal.preset))


def _with_lines(first: Attempt) -> Iterator[Attempt]:
    """Yields walls that restrict nothing, across the shot at the edge of the target's space."""
    target, dimensions = first.question.target, first.board.dimensions
    dx, dy, length = _towards_source(first)
    along = min(target.footprint.half_width(-dy, dx), length / 2)
    x, y = target.x + dx * along, target.y + dy * along
    bottom = round(target.elevation / dimensions.feet_per_unit, 2)
    for width in LINE_WIDTHS:
        half = width * target.footprint.half_width(dx, dy)
        ends = (
            *dimensions.to_pixels(x - dy * half, y + dx * half),
            *dimensions.to_pixels(x + dy * half, y - dx * half),
        )
        wall = {"c": [round(it) for it in ends], **UNRESTRICTED, "levels": [target.level.id] if target.level else []}
        for top in first.tops_above(target.elevation):
            flags = {"oslona": {"cover": first.chosen, "bottom": bottom, "top": top}}
            yield first.after([Edit("walls", NEW_ID, wall | {"flags": flags})], LessonPart(how="line", kind="object"))


def _towards_source(attempt: Attempt) -> tuple[float, float, float]:
    """Returns the direction from the target to the source as a unit vector, and the distance in feet."""
    source, target = attempt.question.source, attempt.question.target
    length = dist((source.x, source.y), (target.x, target.y))
    return ((source.x - target.x) / length, (source.y - target.y) / length, length) if length else (1.0, 0.0, 0.0)
