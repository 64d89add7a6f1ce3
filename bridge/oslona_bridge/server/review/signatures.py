"""How each of the review page's calls is described."""

from typing import NamedTuple

from oslona_bridge.basics.fields import Model


class Signature(NamedTuple):
    params: type[Model]
    result: object
    """A type, which may be a list or a plain value as well as a model."""
