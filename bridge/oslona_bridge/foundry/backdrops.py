"""Which picture each storey of a scene shows. The pictures are kept apart from the scene, by their hashes."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from oslona_bridge.basics.fields import Id, Json, Model, Number
from oslona_bridge.basics.limits import MAX_DOCUMENTS
from oslona_bridge.foundry.lenient import OrWarn

PictureHash = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]


class StoreyName(Model):
    """One floor of a scene. The defaults suit a scene that has only one."""

    level: Id | None = None
    """The id of its Level, from Foundry 14 on."""
    elevation: Number = 0
    """The elevation of its floor, in the scene's units. It tells storeys apart only where there is no `level`."""

    def is_same_storey(self, other: "StoreyName") -> bool:
        return self.level == other.level and (self.level is not None or self.elevation == other.elevation)


class PlacedPicture(Model):
    hash: PictureHash
    """Any hash of the picture's content, in lower-case hexadecimal. The bridge takes it on trust."""
    bounds: tuple[Number, Number, Number, Number]
    """The left, top, right and bottom of the upright rectangle that the picture is stretched over, in canvas pixels."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        left, top, right, bottom = self.bounds
        if min(right - left, bottom - top) < 1:
            raise ValueError("the bounds have no area")
        return self


class Backdrop(StoreyName):
    """A storey and its picture."""

    picture: PlacedPicture


class _WithBackdrops(Model):
    backdrops: OrWarn[Annotated[tuple[Backdrop, ...], Field(max_length=MAX_DOCUMENTS["levels"])]] = ()


def backdrops_in(source: Json) -> tuple[Backdrop, ...]:
    """Returns the backdrops of a scene that Oslona wrote. Foundry's own exports have none."""
    return _WithBackdrops.model_validate(source).backdrops
