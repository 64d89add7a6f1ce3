"""Other modules' data as tests write it, in the squares of `layouts`."""

from tests.support.layouts import fence, rectangle, scene, token

SIMBULS, HEIGHT_TOOLS = "simbuls-cover-calculator", "terrain-height-tools"
TERRAIN_TYPES = [
    {"id": "stone", "name": "Stone", "usesHeight": True, "isSolid": True},
    {"id": "trees", "name": "Trees", "usesHeight": True, "isSolid": False},
    {"id": "lava", "name": "Lava", "usesHeight": False, "isSolid": True},
]


def flagged(scope, **fields):
    return {"flags": {scope: fields}}


def exported(name, x, y, size=1, delta=None, **fields):
    """An unlinked token as an export has it, with only its differences from its actor."""
    return token(name, x, y, size, **fields) | {"actor": None, "delta": delta or {}}


def region(*shapes, bottom=None, top=None, _id="R", **fields):
    return {"_id": _id, "shapes": list(shapes), "elevation": {"bottom": bottom, "top": top}, **fields}


def plateau(height, **more):
    return flagged("terrainmapper", elevationAlgorithm="plateau", plateauElevation=height, **more)


def ramp(foot, top, direction, **more):
    fields = {"rampFloor": foot, "plateauElevation": top, "rampDirection": direction}
    return flagged("terrainmapper", elevationAlgorithm="ramp", **fields, **more)


def blocking(disabled=False, **types):
    behavior = {"_id": "blocking", "type": "terrainmapper.blockingWalls", "disabled": disabled}
    return {"behaviors": [behavior | {"system": {"types": types}}]}


def set_cover(cover, **system):
    return {"behaviors": [{"_id": "set", "type": "tokencover.setCover", "system": {"cover": cover, **system}}]}


def paint(height, elevation=0, kind="stone"):
    return {"terrainTypeId": kind, "height": height, "elevation": elevation}


def painted(left, top, right, bottom, *layers, version=2):
    """The flags of a scene with these layers on a box of spaces, in one of the four formats."""
    spaces = [(row, column) for row in range(top, bottom) for column in range(left, right)]
    by_key = {f"{row}|{column}": list(layers) for row, column in spaces}
    formats = [
        [{"position": list(at), **layer} for at in spaces for layer in layers],
        {"v": 1, "data": by_key},
        {"v": 2, "data": [list(it) for it in by_key.items()]},
        {"v": 3, "data": {"shapes": [{**layer, "polygon": ring(left, top, right, bottom)} for layer in layers]}},
    ]
    return flagged(HEIGHT_TOOLS, heightData=formats[version])


def ring(left, top, right, bottom):
    return [{"x": 100 * x, "y": 100 * y} for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]


def with_every_module(version=2):
    """A scene in which each module has something."""
    flags = {
        "dnd5e": {"helpersIgnoreCover": 1, "helpersReduceCover": 1},
        "tokencover": {"ignoreCoverRWAK": 0.5},
        "levelsautocover": {"noae": 1},
    }
    upgrade = {"changes": [{"key": "flags.simplecover5e.upgradeCover.all", "value": "1"}]}
    wand = {"_id": "wand", "system": {"properties": ["ignoreCover"]}, "effects": [upgrade]}
    return scene(
        exported("A", 0, 0, delta={"flags": flags}),
        exported("T", 10, 0, delta={"items": [wand]}, **flagged("levelsautocover", ducking=True)),
        token("Coins", 1, 4, **flagged("item-piles", data={"enabled": True, "type": "pile"})),
        token("Ghost", 2, 4, **flagged("tokencover", maximumCoverGrant=0)),
        fence(3, **flagged(SIMBULS, coverLevel=1)),
        fence(4, **flagged("dnd5e-helpers", coverLevel=2)),
        tiles=[
            rectangle(5, 5, 6, 6, _id="cart", **flagged(SIMBULS, coverLevel=2)),
            rectangle(7, 5, 9, 7, _id="deck", elevation=10, **flagged("terrainmapper", isFloor=True)),
            rectangle(7, 8, 9, 9, _id="roof", roof=True, restrictions={"light": True, "weather": True}),
        ],
        regions=[
            region(rectangle(0, 6, 2, 8), _id="hill", **plateau(10, wallRestrictions=["sight"])),
            region(rectangle(2, 6, 4, 8), _id="ramp", **ramp(0, 10, 90, rampStepSize=2.5, splitPolygons=True)),
            region(rectangle(0, 9, 2, 11), _id="hut", top=10, **blocking(sight=20, move=20, cover=False)),
            region(rectangle(9, -1, 12, 2), _id="thicket", **set_cover("Cover_half", distance=10, exclusive=False)),
        ],
        flags=painted(5, 2, 7, 3, paint(2), version=version)["flags"]
        | {"levels": {"sceneLevels": [[-10, -1, "Cellar"]]}, "terrainmapper": {"backgroundElevation": 0}},
        terrainTypes=TERRAIN_TYPES,
    )
