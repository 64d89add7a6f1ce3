"""How a scene would have to change, for a shot to be ruled as the GM overruled it.

The shot is taken again on versions of the scene that might suit the GM better. A lesson either changes the tags of what
the scene already has, or adds an obstacle where the GM saw one and the rules did not.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import zip_longest
from math import dist, inf
from typing import Literal

from oslona_bridge.basics.fields import DEGREES, DegreeName, Json
from oslona_bridge.engine.accounts import Decider, decider_of
from oslona_bridge.engine.asking import Case, question_of, rule_on
from oslona_bridge.engine.obstacles import Obstacles
from oslona_bridge.engine.protocol.changes import LessonPart
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.engine.tall_kinds import TALL_KINDS, tall_tag
from oslona_bridge.foundry.board import Board, Collection
from oslona_bridge.foundry.changes import Change, fields_of, new_id
from oslona_bridge.foundry.flags import Declared
from oslona_bridge.foundry.storeys import NamedStorey, storey_of_token, storeys_of
from oslona_bridge.foundry.tagging import new_obstacle, tagged
from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import Bounds, Point, crossing, edges
from oslona_rules.geometry.shapes import polygon
from oslona_rules.ruling.engine import Ruling
from oslona_rules.scene.obstacles import PRESETS, SPELL, WOODS, Solid, Wall, span
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.scene import Obstacle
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
    changes: tuple[Change, ...] = ()
    """Both tell what has been done to the scene so far."""

    @staticmethod
    def of(board: Board, case: Case, chosen: DegreeName) -> "Attempt":
        """Returns a logged shot without any word of the GM's on it, such as a degree that was kept."""
        question = case.question.model_copy(update={"kept": None})
        return Attempt(board, case.model_copy(update={"question": question, "override": None}), chosen)

    def on(self, now: Board) -> "Attempt":
        """Returns the same shot among today's obstacles and tags, with the tokens and doors as they were."""
        tokens = {key: it.source_with(flags=now.tokens.get(key, it).flags) for key, it in self.board.tokens.items()}
        states = ((now.walls.get(key), wall.ds) for key, wall in self.board.walls.items())
        doors = {door.id: door.source_with(ds=ds) for door, ds in states if door and door.ds != ds}
        return replace(self, board=now.changed({"tokens": dict.fromkeys(now.tokens) | tokens, "walls": doors}, []))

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
        return self.ruling.degree is self.wanted and not self.rests_on_a_guess

    @property
    def rests_on_a_guess(self) -> bool:
        return self.ruling.degree is TOTAL and any(step.kind == "guess" for step in self.ruling.steps)

    @property
    def is_on_ground(self) -> bool:
        """Whether the target stands on a storey that has drawn ground, where an obstacle must follow that ground."""
        stance = self.question.target.stance
        return stance is not None and stance.ground == self.question.target.elevation

    def after(self, changes: Sequence[Change], part: LessonPart) -> "Attempt":
        return replace(
            self, board=self.board.after(changes), parts=(*self.parts, part), changes=(*self.changes, *changes)
        )

    def taller_than(self, feet: float) -> list[Json]:
        """Returns the tags that are worth trying for the height of something in front of the target, the lowest first.

        All of them reach above an elevation in feet.
        """
        target, unit = self.question.target, self.board.dimensions.feet_per_unit
        usual = sorted({*USUAL_HEIGHTS, target.height + 1, 2 * target.height})
        heights = [it for it in usual if target.elevation + it > feet]
        if self.is_on_ground:
            return [{"height": round(it / unit, 2), "top": None} for it in heights]
        return [{"top": round((target.elevation + it) / unit, 2)} for it in heights]


def first_right(attempts: Iterable[Attempt]) -> Attempt | None:
    return next((attempt for attempt in attempts if attempt.is_right), None)


MOST_LOWERED = 12
"""A shot through more obstacles than this was let through for some reason that is not on the map."""
MOST_TRIED = 6


FixedBy = Literal["floor", "ground", "other_module", "spell"]


def why_fixed(board: Board, obstacle: Obstacle) -> FixedBy | None:
    """Returns why no lesson may tag an obstacle, if none may."""
    if obstacle.id in board.scene_terrain:
        return "other_module"
    if obstacle.kind == SPELL:
        return "spell"
    if isinstance(obstacle, Solid) and not obstacle.is_thing:
        return "floor" if obstacle.kind == "floor" else "ground"
    return None


def what_is_fixed(attempt: Attempt) -> FixedBy | None:
    """Returns why no lesson may tag the first such obstacle that decided the shot."""
    return next(filter(None, (why_fixed(attempt.board, it) for it in attempt.ruling.obstacles)), None)


def confirmed(first: Attempt) -> Attempt | None:
    """Returns the scene with each guess confirmed that the shot's total cover rests on, or None if one cannot be."""
    attempt = first
    for _ in range(MOST_LOWERED):
        if not attempt.rests_on_a_guess:
            return attempt
        if (guess := attempt.ruling.obstacles[0]).id in first.board.scene_terrain:
            break
        attempt = _with_tag(attempt, decider_of(first.board.dimensions, guess), {"guessed": None}, how="confirm")
    return None


def lowered(first: Attempt) -> Attempt | None:
    """Returns the scene with the GM's degree on every obstacle that gives more, or None if too much is left.

    A ruling names only what is in front, so each tag may bring another obstacle to light. The shot may end up with
    less than the GM's degree, because a wall that is no longer solid is ignored by an attacker who stands at it.
    """
    attempt = first
    deciders: list[Decider] = []
    while attempt.ruling.degree > first.wanted and len(deciders) < MOST_LOWERED:
        too_much = [
            it for it in attempt.ruling.obstacles if it.highest_degree > first.wanted and not why_fixed(first.board, it)
        ]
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
    """Returns the scene with the GM's degree on one obstacle between the two, or None if no such tag does it.

    Where the GM saw total cover, a low obstacle is first taken for its tall kind.
    """
    dimensions = first.board.dimensions
    between = [(it, decider_of(dimensions, it)) for it in crossed(first)[:MOST_TRIED]]
    low = [decider for it, decider in between if it.kind in TALL_KINDS and first.wanted is TOTAL]
    if found := first_right(_made_tall(first, it) for it in low):
        return found
    for obstacle, decider in between:
        # Woods count by their depth, so only the tag of a dense wood can make them give more.
        taller = [] if obstacle.kind in WOODS else first.taller_than(obstacle.top)
        if found := first_right(_retagged(first, decider, it) for it in (None, *taller)):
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
    walls = (it for it in scene.standing_walls() if _reaches(around, it.ax, it.ay, it.bx, it.by) and not it.open)
    solids = (it for it in scene.standing_solids() if _reaches(around, *it.bounds))
    obstacles: list[Wall | Solid] = [*walls, *solids]
    # On uneven ground, what stands lower than the target may still be in the way.
    lowest = min(target.elevation, attempt.question.source.elevation) if attempt.is_on_ground else target.elevation
    nearest: dict[Wall | Solid, float] = {}
    for obstacle in (it for it in obstacles if not why_fixed(attempt.board, it)):
        heights = span(obstacle.bottom, obstacle.top, obstacle.level, target.level)
        if heights and heights.bottom < target.elevation + target.height / 2 and heights.top > lowest:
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
    tags: dict[Collection, Mapping[str, Declared]] = {
        "tiles": {key: it.flags.oslona for key, it in board.tiles.items()},
        "regions": {key: it.flags.oslona for key, it in board.regions.items()},
        "obstacles": board.obstacles,
    }
    of_none = (
        (name, key)
        for name, group in tags.items()
        for key, tag in group.items()
        if tag.cover == "none" and (tag.preset or tag.ground is None)
    )
    return board.after(change for name, key in of_none for change in tagged(board, name, key, {"cover": cover}))


def _retagged(attempt: Attempt, decider: Decider, taller: Json | None = None) -> Attempt:
    """Returns the attempt with the GM's degree on a whole obstacle, which is then no guess, and with any new height."""
    named = {} if decider.kind == "creature" else {"guessed": None}
    return _with_tag(
        attempt, decider, {"cover": attempt.chosen} | named | (taller or {}), how="retag", taller=bool(taller)
    )


def _made_tall(attempt: Attempt, decider: Decider) -> Attempt:
    return _with_tag(attempt, decider, tall_tag(decider.kind), how="raise", becomes=TALL_KINDS[decider.kind])


def _with_tag(attempt: Attempt, decider: Decider, tag: Json, **told: object) -> Attempt:
    """Returns the attempt with these keys set on a whole obstacle. `told` holds what the card is to say of that."""
    board = attempt.board
    whole = Obstacles(board).whole(decider)
    if whole.collection == "regions":
        changes = _region_changes(board, decider.id, whole.shapes, tag)
    else:
        # A secret door that has its wall's tag follows that wall, and a part of a tag of its own would set it apart.
        keys = sorted(whole.ids.difference(board.lent_tags) or whole.ids)
        changes = [change for key in keys for change in tagged(board, whole.collection, key, tag)]
    name = decider.name if whole.collection in ("tokens", "obstacles") else ""
    kind = "secret" if decider.secret and len(whole.ids) == 1 else decider.kind
    part = LessonPart.model_validate({"kind": kind, "name": name, "pieces": len(whole.ids)} | told)
    return attempt.after(changes, part)


def _region_changes(board: Board, key: str, own: tuple[int, ...], tag: Json) -> list[Change]:
    """One obstacle among several moves to a region of its own. A region with other uses is tagged whole."""
    source = board.thing("regions", key) or {}
    shapes = list(enumerate(source.get("shapes", ())))
    left = [shape for index, shape in shapes if index not in own]
    if (
        board.regions[key].behaviors
        or board.regions[key].flags.terrain_mapper
        or all(shape.get("hole") for shape in left)
    ):
        return tagged(board, "regions", key, tag)
    taken = [shape for index, shape in shapes if index in own or (shape.get("hole") and index > own[0])]
    fields = fields_of("regions", source) | {f"flags.oslona.{name}": it for name, it in tag.items()} | {"shapes": taken}
    created = {path: it for path, it in fields.items() if it is not None}
    return board.change_of("regions", key, {"shapes": left}) + board.change_of("regions", new_id(), created)


LOOKING_STEP = 1.25
"""The picture is looked at every this many feet near the target, where cover usually is."""
LOOKING_GROWTH = 1.25
"""Each step is this much longer than the one before."""
MOST_LOOKS = 10
LARGEST_THING = 400
"""In square feet. A larger outline is a floor, a rug or a roof."""
LINE_WIDTHS = (1, 1.5, 2.5)
"""As shares of the target's width."""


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
    guess = proposal.preset or "furniture"
    kind = TALL_KINDS.get(guess, guess) if first.wanted is TOTAL else guess
    storeys, storey, preset = storeys_of(first.board), storey_of(first), PRESETS[kind]
    tag: Json = {"preset": kind} | ({} if preset.highest_degree is first.wanted else {"cover": first.chosen})
    heights = first.taller_than(first.question.target.elevation + preset.height) if preset.height else []
    for taller in ({}, *heights):
        change = new_obstacle(first.board, storeys, storey, proposal.outline, tag | taller, proposal.tile)
        yield first.after([change], LessonPart(how="outline", kind=kind))


def _with_lines(first: Attempt) -> Iterator[Attempt]:
    """Yields lines across the shot at the edge of the target's space."""
    target, dimensions = first.question.target, first.board.dimensions
    dx, dy, length = _towards_source(first)
    along = min(target.footprint.half_width(-dy, dx), length / 2)
    x, y = target.x + dx * along, target.y + dy * along
    bottom = {} if first.is_on_ground else {"bottom": round(target.elevation / dimensions.feet_per_unit, 2)}
    storeys, storey = storeys_of(first.board), storey_of(first)
    for width in LINE_WIDTHS:
        half = width * target.footprint.half_width(dx, dy)
        ends = [dimensions.to_pixels(x + side * dy * half, y - side * dx * half) for side in (-1, 1)]
        for height in first.taller_than(target.elevation):
            line = new_obstacle(first.board, storeys, storey, ends, {"cover": first.chosen} | bottom | height)
            yield first.after([line], LessonPart(how="line", kind="object"))


def _towards_source(attempt: Attempt) -> tuple[float, float, float]:
    """Returns the direction from the target to the source as a unit vector, and the distance in feet."""
    source, target = attempt.question.source, attempt.question.target
    length = dist((source.x, source.y), (target.x, target.y))
    return ((source.x - target.x) / length, (source.y - target.y) / length, length) if length else (1.0, 0.0, 0.0)
