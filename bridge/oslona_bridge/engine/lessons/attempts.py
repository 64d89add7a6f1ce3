"""An overruled shot, taken again on the scene as it now is, and on versions of it that might suit the GM better."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from oslona_bridge.basics.fields import DEGREES, DegreeName
from oslona_bridge.engine.protocol.changes import LessonPart
from oslona_bridge.engine.rulings.asking import Case, question_of, rule_on
from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.snapshots import edit_of
from oslona_rules.degree import Degree
from oslona_rules.ruling.engine import Ruling
from oslona_rules.scene.question import CoverQuestion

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
