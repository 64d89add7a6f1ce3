"""Rulings in words, for the command line."""

from oslona_bridge.basics.degrees import DegreeName
from oslona_bridge.engine.protocol.questions import Step
from oslona_bridge.engine.rulings.accounts import Account

DEGREE_WORDS: dict[DegreeName, str] = {
    "none": "no cover",
    "half": "half cover",
    "three_quarters": "three-quarters cover",
    "total": "total cover",
}
_OBSTACLES = {
    "terrain": "terrain",
    "curtain": "foliage or a curtain",
    "see_through": "a see-through wall",
    "object": "an object",
    "furniture": "furniture",
    "arrow_slit": "an arrow slit",
    "glass": "glass",
}
_STEPS = {
    "in_the_way": "a creature stands squarely in the way",
    "inside": "the target stands inside it",
    "doubt": "the doubt goes to the player",
    "unknown_height": "the wall's height is not known, so the attack goes ahead",
    "status": "the target has a cover status",
    "feature": "{name} ignores it",
    "override": "the GM overruled it",
    "no_clear_path": "{name} needs no clear path",
    "area_reaches": "an area still reaches it",
    "spreads": "{name} spreads around corners",
    "left_out": "it is left out of the area",
}


def obstacle_words(kind: str, name: str | None) -> str:
    return name if name and kind != "floor" else _OBSTACLES.get(kind, f"a {kind.replace('_', ' ')}")


def verdict(account: Account) -> str:
    bonus = f", +{account.bonus}" if account.bonus and not account.blocked else ""
    return DEGREE_WORDS[account.degree] + bonus + (" (close call)" if account.close_call else "")


def reason(account: Account) -> str:
    names = " and ".join(list(dict.fromkeys(obstacle_words(it.kind, it.name) for it in account.deciders))[:3])
    by = f" by {names}" if names else ""
    if account.steps[0].kind == "corners":
        first = f"{sum(blocked for *_, blocked in account.lines)} of {len(account.lines)} corner lines blocked{by}"
    elif not account.hidden:
        first = f"{names} hides none of it from the best vantage" if names else "nothing in the way"
    else:
        first = f"{int(account.hidden * 100 + 0.5)}% hidden{by}"
    return "; ".join([first, *map(_step_words, account.steps[1:])])


def _step_words(step: Step) -> str:
    return _STEPS.get(step.kind, step.kind).format(name=step.name or "a feature")
