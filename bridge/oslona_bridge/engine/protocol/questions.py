"""A question about cover, and the answer that a player may see. Positions are canvas pixels."""

from pydantic import Field, FiniteFloat

from oslona_bridge.basics.fields import Count, DegreeName, Id, Json, Model, Number, Pixel, Text
from oslona_bridge.foundry.actors import ItemFacts
from oslona_rules.scene.features import Action
from oslona_rules.scene.question import Settings
from oslona_rules.sight.side_view import Look


class Position(Model):
    """Where a token stood: the top-left of its box, as in its document."""

    x: Number
    y: Number
    elevation: Number = 0


class Dragged(Position):
    """A token that a user holds over a place, but has not moved there."""

    token: Id


class Retreat(Model):
    """The target has just moved: rule at the last point of its path within reach, if it is out of reach now."""

    path: tuple[Position, ...] = Field(min_length=1, max_length=500)
    """The places that the target passed through, the oldest first."""
    reach: Number
    """The attacker's reach, in feet."""


class Area(Model):
    """The placed area of an effect. Of several shapes, the one whose origin is nearest the target counts."""

    kind: Text = ""
    """dnd5e's `target.template.type`, such as sphere, cone, cube, line, radius or wall."""
    from_self: bool = False
    """The effect's range is Self."""
    templates: tuple[Json, ...] = Field((), max_length=100)
    """MeasuredTemplate sources: t, x, y, elevation, distance, direction."""
    regions: tuple[Json, ...] = Field((), max_length=100)
    """Region sources: shapes, elevation."""


class Question(Model):
    scene: Id
    target: Id
    attacker: Id | None = None
    """The attacker's or caster's token. Only an area can do without."""
    measure_from: Id | None = None
    """Another token to measure from; features and side are still the attacker's."""
    area: Area | None = None
    retreat: Retreat | None = None
    item: ItemFacts | None = None
    """The item in use, if it may be missing from the attacker's own."""
    kept: DegreeName | None = None
    """The degree that the GM keeps for this pair. It has the last word."""
    own_barriers: tuple[Id, ...] = Field((), max_length=200)
    """The ids of the areas that are barriers of the spell itself. They give no cover against its save."""


class SceneCall(Model):
    """What the tab with the lease adds to anything asked about a scene."""

    seq: Count | None = None
    """The number of the scene's last change. If the bridge has another, the call fails with RESEND."""
    settings: Settings = Settings()
    dragged: tuple[Dragged, ...] = Field((), max_length=100)
    """The call is answered as if these tokens had moved. The scene stays as it is, and the answer has no ticket."""
    unseen: tuple[Id, ...] = Field((), max_length=2000)
    """The call is answered as if these tokens were hidden, for a player who cannot see them, and has no ticket."""


class Rule(SceneCall):
    question: Question
    counter: Count = 0
    """The asking client's own counter, echoed in the answer."""


class SeenObstacle(Model):
    """An obstacle as a player may know it: a secret door is a wall, and a concealed name is left out.

    A token with the Secret disposition is "something", with neither an id nor a name.
    """

    kind: str
    """wall, door, terrain, window, curtain, see_through, creature, something, object, floor, spell, a preset's id, or
    one of the forms of ground: cliff, hill, pit and deck."""
    token: str | None = None
    name: str | None = None
    outline: str | None = None
    """Its id among the scene's obstacles, if it is one that the GM drew or accepted, or that of a spell's area."""


class DecisionCall(Model):
    scene: Id
    decision: Id
    """A decision in the log. Until it has been stored, the call fails with NOT_FOUND."""


class SecretTokens(Model):
    """The tokens that a decision's outcome calls "something", as a GM may know them."""

    obstacles: list[SeenObstacle]


class Step(Model):
    """One thing that set or changed the degree, and the degree after it."""

    kind: str
    """geometry or corners first; then any of in_the_way, inside, right_behind, woods, unknown_side, doubt,
    unknown_height, guess, status, feature, override, no_clear_path, area_reaches, spreads, left_out."""
    degree: DegreeName
    name: str | None = None
    """The feature's item."""
    feet: Count | None = None
    """The depth of the branches, in the step `woods`."""


class Length(Model):
    """A distance or a height as the GM measures it."""

    value: Number
    units: Text
    """The scene's own, or feet where those are not known."""


class Rise(Length):
    """How far the target stands above the attacker. It is negative for a target that is lower."""

    from_area: bool = False
    """It is measured from an area's origin instead."""


class Outcome(Model):
    degree: DegreeName
    bonus: Count
    """What is added to AC or to the Dexterity save, status cover included.

    For total cover, it applies if the roll goes ahead.
    """
    blocked: bool
    """The attack or spell is to be refused, or the creature left out of the area."""
    close_call: bool
    alternative: DegreeName | None = None
    """For a close call, the degree that it might as well have been."""
    hidden: float = Field(ge=0, le=1)
    """The share of the target that is hidden, 0 to 1."""
    percent: int | None = None
    """The share as a reader is to be shown it, or null where any share would seem to contradict the degree."""
    capped_by: str | None = None
    """The kind of obstacle that hides enough for a higher degree, but can give no more than that of the first step."""
    sealed_off: bool = False
    """The target has total cover from an area, and no way round corners leads to it within the area's reach."""
    rise: Rise | None = None
    """It is told where the ground, a rock or a roof has put the two at different heights."""
    branches: Length | None = None
    """The depth of the woods, if that decided, or if nothing else is in the way."""
    obstacles: list[SeenObstacle]
    steps: list[Step]
    vantage: tuple[FiniteFloat, FiniteFloat]
    lines: list[tuple[FiniteFloat, FiniteFloat, bool]]
    """Sight lines from the vantage: x and y of the far end, and whether the line is blocked."""


class Special(Model):
    """An outcome that holds for some actions, or for one item, instead of the usual one."""

    actions: list[Action]
    item: str | None
    outcome: Outcome


class Answer(Model):
    counter: int
    ticket: str
    """The name of the scene as it was for this answer. The module sends it back with the decision."""
    outcome: Outcome
    specials: list[Special]
    """The first whose actions hold the roll's, and whose item is null or the roll's, replaces `outcome`."""


# A shot as it is seen from the side, in figures that only need painting. Places are pixels of that picture.


class SideViewCall(DecisionCall):
    seen: tuple[bool, ...] | None = Field(None, min_length=1, max_length=200)
    """It asks for a player's view. For each equal part of the way from the source to the target, they see it or not."""


class SideFigure(Model):
    look: Look
    """The palette has a colour for each."""
    corners: list[Pixel]


class SideLine(Model):
    """A part of a sight line."""

    ends: tuple[Pixel, Pixel]
    blocked: bool


class SideLabel(Length):
    at: Pixel


class SideView(Model):
    width: int
    height: int
    figures: list[SideFigure]
    """They are painted in this order."""
    lines: list[SideLine]
    labels: list[SideLabel]
    """The distance between the two, and their elevations if those differ."""
