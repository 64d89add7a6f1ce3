"""A ruling put together from the catalogue's English words, for the terminal and for pictures."""

from oslona_bridge.basics.fields import DegreeName
from oslona_bridge.engine.protocol.questions import Step
from oslona_bridge.engine.rulings.accounts import Account
from oslona_bridge.engine.rulings.shares import PLACING_STEPS
from oslona_bridge.text.catalogue import say, words_of

MOST_OBSTACLES = 3


def degree_words(degree: DegreeName) -> str:
    """Returns a degree as it is written inside a sentence."""
    return say(f"degree.{degree}").lower()


def obstacle_words(kind: str, name: str | None) -> str:
    """Returns an obstacle's own name if it has one, but for a floor, whose name is that of a whole storey."""
    if name and kind != "floor":
        return name
    return _say_or(f"obstacle.{kind}", kind)


def listed_words(names: list[str]) -> str:
    """Returns the names joined with "and", or "" if there are none."""
    if len(names) < 2:
        return "".join(names)
    return say("reason.and", first=names[0], second=listed_words(names[1:]))


def verdict(account: Account) -> str:
    """Returns the degree with its bonus, as in "half cover, +2 (close call)"."""
    words = degree_words(account.degree)
    if account.bonus and not account.blocked:
        words = say("verdict.bonus", degree=words, bonus=account.bonus)
    return say("verdict.close_call", verdict=words) if account.close_call else words


def reason(account: Account) -> str:
    """Returns what was measured, followed by a clause for each later step."""
    clauses = [_measured(account)]
    if account.capped_by:
        obstacle = obstacle_words(account.capped_by, None)
        if clauses == [say("reason.in_the_way", obstacles=obstacle)]:
            # The next clause names the only obstacle, so this one would add nothing.
            clauses.clear()
        clauses.append(say(f"at_most.{account.steps[0].degree}", obstacle=obstacle))
    clauses += map(_step_words, account.steps[1:])
    if account.sealed_off:
        clauses.append(say("reason.sealed_off"))
    return "; ".join(clauses)


def _measured(account: Account) -> str:
    names = list(dict.fromkeys(obstacle_words(decider.kind, decider.name) for decider in account.deciders))
    if names and any(step.kind in PLACING_STEPS for step in account.steps):
        return say("reason.in_the_way", obstacles=names[0])
    obstacles = listed_words(names[:MOST_OBSTACLES])
    if account.steps[0].kind == "corners":
        blocked = sum(blocked for *_, blocked in account.lines)
        key = "reason.corners_by" if obstacles else "reason.corners"
        return say(key, count=blocked, lines=len(account.lines), obstacles=obstacles)
    if account.percent is None:
        return say("reason.in_the_way" if account.capped_by else "reason.crouching_by", obstacles=obstacles)
    if not account.percent:
        return say("reason.hides_nothing" if obstacles else "reason.clear", obstacles=obstacles)
    return say("reason.hidden_by" if obstacles else "reason.hidden", percent=account.percent, obstacles=obstacles)


def _step_words(step: Step) -> str:
    named = f"named_step.{step.kind}"
    key = named if step.name and named in words_of() else f"step.{step.kind}"
    return _say_or(key, step.kind, name=step.name or say("unnamed.feature"))


def _say_or(key: str, otherwise: str, **values: str) -> str:
    """The log may hold kinds of step and of obstacle that a newer Oslona wrote, and that have no words here."""
    return say(key, **values) if key in words_of() else otherwise
