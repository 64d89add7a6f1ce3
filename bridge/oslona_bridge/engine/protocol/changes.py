"""Changes to a scene's cover, in the form in which the module applies them and takes them back."""

from typing import Literal

from oslona_bridge.basics.fields import Json, Model

Changeable = Literal["scene", "walls", "tiles", "regions", "tokens"]


class CoverChange(Model):
    """A change to one document. Its fields go by their paths, such as `flags.oslona.cover`, and null means unset."""

    collection: Changeable
    id: str
    """A new document keeps this id in Foundry, so that making it twice makes one."""
    before: Json | None
    """The fields that change, as they were. For a deletion these are all of them. It is null for a new document."""
    after: Json | None
    """The same fields as they are to be. It is null for a deletion."""
    place: list[float] | None = None
    """A wall's ends or a tile's box as they were. It finds the document in a copy of the scene that has other ids."""
