"""Sizes past which input is refused. Each is far above what a real game needs."""

MAX_BYTES = 64 * 2**20
"""This limits one message, or one scene file without its embedded picture."""
MAX_UNPAIRED_BYTES = 16 * 2**10
MAX_DOCUMENTS = {
    "walls": 100_000,
    "tokens": 2_000,
    "tiles": 20_000,
    "regions": 2_000,
    "templates": 2_000,
    "obstacles": 20_000,
    "levels": 200,
}
MAX_COORDINATE = 1e7
MAX_TOKEN_SPACES = 100
MAX_TRAIL = 8
"""A token remembers this many of the places that it came through."""
MAX_POINTS = 20_000
"""This limits one obstacle, or one shape of a region."""
MAX_PAINTED_SPACES = 100_000
"""Terrain Height Tools may have painted this many spaces of a scene, where each layer on a space counts."""
MAX_PAINTED_SHAPES = 3_000
"""Its terrain may have this many pieces and holes."""
MAX_PAINTED_CORNERS = 200_000
MAX_SENT_PICTURE_BYTES = 64 * 2**20
"""This limits the scaled copy of a storey's picture that the module sends."""
MAX_MASK_CELLS = 512
"""The mask of a floor tile has at most this many columns, and as many rows."""
MAX_MASK_RUNS = 10_000
MAX_TEXT = 2_000
"""Longer names and notes are cut to this many characters."""
MAX_SCENES_PER_TABLE = 32
"""Past this the scene that was used longest ago is forgotten, and asked for again when needed."""
MAX_MAP_SPACES = 40_000
MAX_CALLS_PER_SECOND = 5_000
MAX_BURST = 20_000
MAX_JOBS = 16
"""One connection may have this many maps, plans and the like under way."""
MAX_WAITING_WRITES = 10_000
MAX_CONTAINERS = 3_000_000
"""One JSON text may hold this many lists and objects."""
MAX_VALUES = 10_000_000
