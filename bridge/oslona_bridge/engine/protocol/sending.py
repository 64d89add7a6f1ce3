"""The calls and notices that carry changes to a scene's cover into Foundry."""

from oslona_bridge.basics.fields import Model

CALLS: dict[str, tuple[type[Model], type[Model] | None]] = {}
NOTICES: dict[str, type[Model]] = {}
