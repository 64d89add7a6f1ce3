"""A token document as the rules see it."""

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.foundry.actors import ActorFacts, ItemFacts
from oslona_bridge.foundry.declared import declared_degree, preset_height
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.footprints import TokenSpace, space_of
from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL
from oslona_rules.geometry.plane import placed
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.features import KNOWN, Feature, Trait
from oslona_rules.scene.obstacles import Solid
from oslona_rules.scene.tokens import BULKY, EYE, HEIGHTS, PRONE, Token, creature_degree, size_by_width

SECRET, FRIENDLY = -2, 1
SIDES = {-1: "hostile", 0: "neutral", FRIENDLY: "friendly"}
"""The name of each side, by its tokens' disposition."""
SHOWN_TO_ALL = (30, 50)
"""The name plate modes "hovered by anyone" and "always for everyone"."""
SHORTEST = 0.01
_SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}
_COVER_STATUSES = {"coverHalf": HALF, "coverThreeQuarters": THREE_QUARTERS, "coverTotal": TOTAL}
_NO_ACTOR = ActorFacts()


def space_for(document: TokenDocument, dimensions: Dimensions) -> TokenSpace:
    shape = document.hexagonal_shape if document.shape is None and dimensions.grid.hexagonal else document.shape
    return space_of(dimensions.grid, float(document.width), float(document.height), shape)


def token_of(document: TokenDocument, dimensions: Dimensions) -> Token:
    footprint, (dx, dy) = space_for(document, dimensions)
    actor = document.actor or _NO_ACTOR
    statuses = set(actor.statuses)
    size = _SIZES.get(actor.size or "") or size_by_width(document.width, dimensions.grid.space)
    has_body = document.actor is not None and not actor.is_insubstantial
    active = has_body and not actor.is_dead
    is_bulky_corpse = has_body and not active and size in BULKY
    prone = "prone" in statuses or "unconscious" in statuses or is_bulky_corpse
    secret = document.disposition == SECRET
    declared = declared_degree(document.flags.oslona)
    absent = document.hidden or document.actor is None
    elevation = document.elevation * dimensions.feet_per_unit
    return Token(
        document.id,
        document.x * dimensions.feet_per_pixel + dx,
        document.y * dimensions.feet_per_pixel + dy,
        footprint,
        elevation,
        max(SHORTEST, _height(document, size, dimensions) * (PRONE if prone else 1)),
        dimensions.levels.get(document.level or "") or dimensions.level_at(elevation),
        highest_degree=NONE if absent else creature_degree(statuses, declared, has_bulk=active or is_bulky_corpse),
        declared=declared is not None,
        name=document.name,
        known=not (document.hidden or secret) and (actor.player_owned or document.display_name in SHOWN_TO_ALL),
        secret=secret,
        side=max(-1, document.disposition),
        player=document.disposition == FRIENDLY or actor.player_owned,
        prone=prone,
        active=active,
        status=max((_COVER_STATUSES.get(status, NONE) for status in statuses), default=NONE),
        features=tuple(feature for item in actor.items for feature in features_of(item)),
        trail=tuple(
            (x * dimensions.feet_per_pixel + dx, y * dimensions.feet_per_pixel + dy) for x, y in document.trail
        ),
    )


def object_of(document: TokenDocument, token: Token) -> tuple[Solid, ...]:
    """Returns the solid of a tagged token that has no actor, which fills its whole space. Other tokens have none."""
    highest_degree = declared_degree(document.flags.oslona)
    if not highest_degree or document.actor or document.hidden:
        return ()
    shape = polygon(placed(token.footprint.outline, token.x, token.y))
    kind, top = document.flags.oslona.preset or "object", token.elevation + token.height
    return (Solid(token.id, kind, shape, highest_degree, token.elevation, top, token.level, token.name),)


def features_of(item: ItemFacts) -> list[Feature]:
    flags = item.flags
    identifier = next((name for name in (flags.feature, *item.identifiers) if name in KNOWN), None)
    traits = [KNOWN[identifier].get(item.edition)] if identifier else []
    if flags.ignores:
        traits.append(Trait(DEGREES[flags.ignores.degree], flags.ignores.actions, flags.ignores.scope == "item"))
    if flags.no_clear_path or flags.spreads:
        traits.append(Trait(no_clear_path=flags.no_clear_path, spreads=flags.spreads))
    return [Feature(item.id, item.name, trait) for trait in traits if trait and (item.active or trait.item_only)]


def _height(document: TokenDocument, size: str, dimensions: Dimensions) -> float:
    flags = document.flags
    if flags.oslona.height and flags.oslona.height > 0:
        return flags.oslona.height * dimensions.feet_per_unit
    if low := preset_height(flags.oslona):
        return low
    eye = flags.wall_height.token_height or (flags.levels and flags.levels.token_height)
    if eye and eye > 0:
        return eye * dimensions.feet_per_unit / EYE
    # Foundry sets depth to 1 for a new token and to the smaller side for a migrated one. Any other was set by hand.
    if document.depth and document.depth > 0 and document.depth not in (1, min(document.width, document.height)):
        return document.depth * dimensions.grid.space
    return HEIGHTS[size]
