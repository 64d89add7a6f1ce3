"""The base model and the field types that documents, messages and the log share."""

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from oslona_bridge.basics.limits import MAX_COORDINATE, MAX_TEXT
from oslona_rules.degree import Degree


class Model(BaseModel):
    """Unknown fields are ignored, so that an older reader accepts a newer writer."""

    model_config = ConfigDict(frozen=True, extra="ignore", populate_by_name=True)


Json = dict[str, Any]
Id = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, AfterValidator(lambda text: text[:MAX_TEXT])]
Number = Annotated[float, Field(allow_inf_nan=False, ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Count = Annotated[int, Field(ge=0, le=2**53)]
Pixel = tuple[Number, Number]


DegreeName = Literal["none", "half", "three_quarters", "total"]

NAMES: tuple[DegreeName, ...] = get_args(DegreeName)
"""The name of each degree, indexed by the degree."""
DEGREES: dict[DegreeName, Degree] = dict(zip(NAMES, Degree, strict=True))
