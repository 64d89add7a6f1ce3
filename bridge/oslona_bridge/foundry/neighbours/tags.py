"""The cover that other modules give a wall, a tile or a token, and what they let a creature ignore or improve."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeVar

from oslona_bridge.basics.fields import NAMES
from oslona_bridge.foundry.actors import ActorFacts
from oslona_bridge.foundry.documents import Document, TileDocument, TokenDocument, WallDocument
from oslona_bridge.foundry.flags import declared_degree
from oslona_bridge.foundry.neighbours.fields import (
    AUTO_COVER,
    HELPERS,
    ITEM_PILES,
    SIMBULS,
    SIMPLE_COVER,
    TOKEN_COVER,
    ActorScopes,
)
from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, TOTAL, Degree, Shares
from oslona_rules.scene.features import ACTIONS, ATTACKS, Feature, Trait

Tagged = TypeVar("Tagged", WallDocument, TileDocument, TokenDocument)

OBJECT_PILES = ("pile", "container", "vault")
"""The other types of Item Piles are merchants and the like, who are creatures."""
_ON_THE_GROUND = frozenset({"prone", "unconscious"})


class TakenTag(NamedTuple):
    module: str
    degree: Degree


def taken_tag(document: WallDocument | TileDocument | TokenDocument) -> TakenTag | None:
    """Returns the cover that the GM chose for a document in another module, unless it has a tag of Oslona's."""
    flags = document.flags
    if not (flags.simbuls or flags.helpers or flags.token_cover) or declared_degree(flags.oslona) is not None:
        return None
    if isinstance(document, TokenDocument) and flags.token_cover and flags.token_cover.most < PLAIN.half:
        return TakenTag(TOKEN_COVER, NONE)
    state = _state_of(document)
    levels = {
        SIMBULS: flags.simbuls and getattr(flags.simbuls, state),
        # It has one level, for the living.
        HELPERS: flags.helpers.level if flags.helpers and state != "dead" else None,
    }
    chosen = (module for module, level in levels.items() if level not in (None, _usual_degree(document)))
    return next((TakenTag(module, Degree(levels[module] or 0)) for module in chosen), None)


def _usual_degree(document: WallDocument | TileDocument | TokenDocument) -> Degree:
    """Those modules write this on every new token, and on any wall or tile whose sheet is saved."""
    if isinstance(document, WallDocument):
        return TOTAL if document.sight else NONE
    return HALF if isinstance(document, TokenDocument) else NONE


def _state_of(document: Document) -> Literal["level", "dead", "prone"]:
    actor = document.actor if isinstance(document, TokenDocument) else None
    if actor and actor.is_dead:
        return "dead"
    return "prone" if actor and not _ON_THE_GROUND.isdisjoint(actor.statuses) else "level"


def with_taken_tag(document: Tagged) -> Tagged:
    """Returns the document with the cover that it has in another module as a tag of Oslona's."""
    if (tag := taken_tag(document)) is None:
        return document
    own = document.flags.oslona.model_copy(update={"cover": NAMES[tag.degree]})
    return document.model_copy(update={"flags": document.flags.model_copy(update={"oslona": own})})


def token_as_ours(token: TokenDocument) -> TokenDocument:
    """Returns the token as it would be, had the GM said in Oslona what they said in other modules."""
    token = with_taken_tag(token)
    if is_loot(token):
        return token.model_copy(update={"actor": None})
    if token.actor and _is_ducking(token):
        actor = token.actor.model_copy(update={"statuses": (*token.actor.statuses, "prone")})
        return token.model_copy(update={"actor": actor})
    return token


def is_loot(token: TokenDocument) -> bool:
    """A corpse that has been made into a pile is still a corpse."""
    if not token.actor:
        return False
    piles = token.flags.item_piles, token.actor.flags.item_piles
    pile = next((it.data for it in piles if it and it.data), None)
    return pile is not None and pile.enabled and pile.type in OBJECT_PILES and not token.actor.is_dead


def _is_ducking(token: TokenDocument) -> bool:
    return bool(token.flags.auto_cover and token.flags.auto_cover.ducking)


def modules_of_token(token: TokenDocument) -> set[str]:
    """Returns the modules whose data makes a difference to a token."""
    modules = {tag.module} if (tag := taken_tag(token)) else set()
    if is_loot(token):
        return modules | {ITEM_PILES}
    if token.actor:
        modules |= {it.name for it in features_of_actor(token.actor)} | ({AUTO_COVER} if _is_ducking(token) else set())
    return modules


def features_of_actor(actor: ActorFacts) -> list[Feature]:
    """Returns what an actor's flags do to cover, each under the name of its module."""
    return [
        Feature("", module, trait)
        for module, trait in _traits_of(actor.flags)
        if trait.ignores or trait.reduces or trait.raises
    ]


def _traits_of(flags: ActorScopes) -> Iterator[tuple[str, Trait]]:
    def on_attacks(ignores: Degree, reduces: float = 0) -> Trait:
        return Trait(ignores, ATTACKS, item_only=False, reduces=int(reduces))

    if special := flags.simbuls:
        # Alternative Token Cover writes a share into the same flag.
        is_share = special.ignores < 1
        degree = _degree_of_share(special.ignores) if is_share else Degree(min(int(special.ignores), TOTAL))
        yield SIMBULS, on_attacks(degree, special.reduces)
    if shares := flags.token_cover:
        for action in ATTACKS:
            degree = _degree_of_share(max(shares.all, getattr(shares, action)))
            yield TOKEN_COVER, Trait(degree, (action,), item_only=False)
    if simple := flags.simple_cover:
        switches = {HALF: simple.ignores_half, THREE_QUARTERS: simple.ignores_three_quarters, TOTAL: simple.ignores_all}
        yield SIMPLE_COVER, on_attacks(max((degree for degree, is_on in switches.items() if is_on), default=NONE))
        upgrades = simple.upgrades
        for actions, steps in (ACTIONS, upgrades.all), (ATTACKS, upgrades.attack), (("save",), upgrades.save):
            yield SIMPLE_COVER, Trait(actions=actions, item_only=False, raises=int(steps))
    if flags.auto_cover and flags.auto_cover.ignores:
        yield AUTO_COVER, on_attacks(THREE_QUARTERS)


def _degree_of_share(share: float) -> Degree:
    return Shares(share, share, share).degree(PLAIN)
