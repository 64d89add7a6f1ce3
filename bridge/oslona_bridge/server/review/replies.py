"""What the bridge answers to the review page."""

from oslona_bridge.basics.errors import Phrase
from oslona_bridge.basics.fields import DegreeName, Model
from oslona_bridge.engine.protocol.decisions import Override, Roll
from oslona_bridge.engine.protocol.questions import Question
from oslona_bridge.engine.rulings.accounts import Account
from oslona_bridge.engine.table import Game
from oslona_bridge.files.packages import PackageKind
from oslona_bridge.foundry.backdrops import PlacedPicture
from oslona_bridge.foundry.storeys import NamedStorey
from oslona_bridge.log.schema import Verdict
from oslona_bridge.pictures.drawing import Drawing, DrawnSolid, DrawnToken, DrawnWall
from oslona_bridge.server.drafts.stored import Origin
from oslona_bridge.server.review.cover_edits import CoverOutline
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.question import Settings


class Welcome(Model):
    demo: bool
    log_problem: Phrase | None


class Row(Model):
    """A decision, as the list shows it."""

    id: str
    number: int
    time: int
    game: str
    title: str
    scene: str
    combat: str | None
    round: int | None
    status: str
    action: str
    attacker: str
    target: str
    item: str
    degree: DegreeName | None
    close_call: bool
    overridden: bool
    changed_outcome: bool
    success: bool | None
    total: float | None
    against: float | None
    verdict: Verdict | None
    note: str | None


class Choices(Model):
    games: list[Game]
    scenes: list[str]
    creatures: list[str]


class DecisionInFull(Model):
    row: Row
    account: Account | None
    overrides: list[Override]
    rules_version: int
    """The version of the rules that made the ruling."""
    roll: Roll | None
    """Its bonus is the one that counts after the GM's last change."""
    question: Question | None
    replayed: Account | None = None
    """Today's ruling, if another version of the rules made the stored one and the two differ."""
    drawing: Drawing | None = None
    """This and all that follow are null if the log did not keep the scene."""
    picture: PlacedPicture | None = None
    ends: list[str] | None = None
    elsewhere: list[str] | None = None


class LiveScene(Model):
    game: str
    title: str
    id: str
    name: str


class OfferedPackage(Model):
    """A world or a module in Foundry's data folder."""

    kind: PackageKind
    folder: str
    title: str


class Packages(Model):
    packages: list[OfferedPackage]
    problem: Phrase | None = None
    """Why the data folder cannot be read, if it cannot."""


class OfferedScene(Model):
    """A scene of a file, a world or a module."""

    key: str
    """What `bench.open` takes as its `id`."""
    name: str
    pack: str
    """The label of the compendium that it is in, if it is in one."""


class StoreyPicture(Model):
    picture: PlacedPicture | None
    left_out: list[Phrase]
    """Why some of the storey's picture files are not shown."""


class DraftStatus(Model):
    key: str
    is_stored: bool
    """A scene that has only been looked at has no draft yet."""
    problem: Phrase | None
    """Why the latest work is not saved, if it is not."""
    can_undo: bool
    can_redo: bool


class Changed(Model):
    """The open scene as it now is, seen from the storey that is shown."""

    is_step: bool
    """Whether the call made a new step of undo."""
    walls: list[DrawnWall] | None
    solids: list[DrawnSolid] | None
    """Each of these two is null if the page has been sent it as it is."""
    tokens: list[DrawnToken]
    storeys: list[NamedStorey]
    shown: int
    """The index of the storey that is shown."""
    token_storeys: dict[str, int]
    """The index of each token's storey, by the token's id."""
    elsewhere: list[str]
    """The ids of the walls, areas and tokens that are only on other storeys."""
    floor: list[list[Point]]
    """The borders and holes of the storey's floor, if the map has floors."""
    standing: list[CoverOutline]
    """The storey's cover, as far as the page can edit it."""
    picture: PlacedPicture | None
    """The storey's picture, if the bridge has it at hand. `bench.storey_picture` looks for it."""
    draft: DraftStatus


class Opened(Model):
    drawing: Drawing
    state: Changed
    origin: Origin
    units: str
    """The scene's own name for the units of its elevations."""
    settings: Settings
    skipped: int
    remarks: list[Phrase]
    """What the GM should know about the scene's draft."""
    shelf: list[OfferedScene] | None
    """The scenes of the file, world or module that this one is from, if it is from one."""
    question: Question | None
    """Who attacked whom, if the scene is that of a decision."""
    carries_picture: bool
    """Whether the scene's file has a picture in it. The page sends that with `bench.picture`."""
