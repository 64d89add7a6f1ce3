"""The commands that rule on a scene file: `oslona check`, `map`, `plan` and `audit`."""

import argparse
from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, first_problem, phrase, phrase_of
from oslona_bridge.basics.fields import NAMES, Json
from oslona_bridge.cli.arguments import Commands, add_command, given_settings, number, picture, point
from oslona_bridge.cli.console import finish, show, show_json, tell, warn, with_progress
from oslona_bridge.cli.scene_file import SCENE, SceneFile, add_backdrop, add_scene_file, find_token, load, load_backdrop
from oslona_bridge.engine.accounts import Account, account_of, degree_words, reason, verdict
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.engine.cover_maps import cover_map
from oslona_bridge.engine.plans import plan, plan_with_side
from oslona_bridge.engine.protocol.questions import Area, Question
from oslona_bridge.engine.protocol.tactics import MapCall, PlanCall
from oslona_bridge.engine.scene_check import MOST_PLACES, OF_TOKENS, Audit, AuditFinding, AuditPlace, audit_of
from oslona_bridge.foundry.actors import ItemFacts, ItemFlags
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.pictures.diagrams import cover_map_picture, ruling_picture
from oslona_bridge.text.catalogue import say
from oslona_rules.errors import RulesError
from oslona_rules.scene.features import ACTIONS
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail

SPREADING_SPELL = ItemFacts(id="spreading-spell", flags=ItemFlags(spreads=True))
"""The spell that `--spreads` casts."""


def add_commands(commands: Commands) -> None:
    _add_check(commands)
    _add_map_and_plan(commands)
    _add_audit(commands)


def _add_check(commands: Commands) -> None:
    parser = add_command(commands, "check", "rule on a scene file", check)
    add_scene_file(parser)
    parser.add_argument("--from", dest="attacker", metavar="A", help="the attacker, by id or unique name")
    parser.add_argument("--origin", type=point, metavar="X,Y[,ELEVATION]", help="an area effect from this pixel")
    parser.add_argument("--spreads", type=number, metavar="FEET", help="the area spreads this far around corners")
    parser.add_argument("--to", dest="target", metavar="T", help="the target, by id or unique name")
    parser.add_argument("--all", action="store_true", help="every ordered pair of tokens")
    parser.add_argument("--action", choices=ACTIONS, help="the kind of roll, so that feats and house rules apply")
    parser.add_argument("--json", action="store_true", help="one JSON object a line")
    parser.add_argument("-o", dest="output", type=picture, metavar="PICTURE", help="draw the ruling")
    add_backdrop(parser)


def check(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    board = file.board
    for case in _cases(arguments, file):
        try:
            question, ruling = rule_on(board, case, Detail.SILHOUETTE if arguments.output else Detail.REASONS)
        except RulesError as error:
            if not arguments.all:
                raise
            asked = case.question
            warn(phrase("pair_skipped", attacker=asked.attacker, target=asked.target, cause=phrase_of(error)))
            continue
        account = account_of(board.dimensions, question, ruling)
        source = question.source if isinstance(question.source, Token) else None
        if arguments.output:
            backdrop = load_backdrop(arguments, file, question.target)
            ruling_picture(board, question, account, backdrop).save(arguments.output)
        if arguments.json:
            show_json(_as_json(source, question.target, account))
        else:
            start = source.name or source.id if source else say("terminal.the_area")
            show(f"{start} -> {question.target.name or question.target.id}: {verdict(account)}: {reason(account)}")


def _cases(arguments: argparse.Namespace, file: SceneFile) -> Iterable[Case]:
    board, named = file.board, arguments.attacker or arguments.origin or arguments.target
    if arguments.spreads is not None and not (arguments.origin and arguments.spreads > 0):
        raise UserError("spreads_needs_origin")
    if arguments.all:
        if named or arguments.output:
            raise UserError("all_with_pair")
        if len(board.tokens) < 2:
            warn(phrase("no_pair"))
        pairs = with_progress(permutations(board.tokens, 2), len(board.tokens) * (len(board.tokens) - 1))
        questions: Iterable[Question] = (Question(scene=SCENE, attacker=a, target=t) for a, t in pairs)
    elif not named and "oslona" in file.scene.source:
        try:
            return [Case.model_validate(file.scene.source["oslona"]).with_settings(given_settings(arguments))]
        except ValidationError as error:
            raise UserError("decision_unreadable", cause=first_problem(error), advice=phrase("what_to_ask")) from None
    elif arguments.target and (arguments.attacker or arguments.origin):
        attacker = find_token(board, arguments.attacker) if arguments.attacker else None
        target, area = find_token(board, arguments.target), None
        if origin := arguments.origin:
            distance = (arguments.spreads or 0) / board.dimensions.feet_per_unit
            area = Area(
                templates=({"x": origin.x, "y": origin.y, "elevation": origin.elevation, "distance": distance},)
            )
        if arguments.spreads:
            spell = SPREADING_SPELL
            question = Question(scene=SCENE, attacker=attacker, target=target, area=area, item=spell)
            return [Case(question=question, settings=file.settings, action=arguments.action or "save", item=spell.id)]
        questions = [Question(scene=SCENE, attacker=attacker, target=target, area=area)]
    else:
        raise UserError("what_to_ask")
    return (Case(question=question, settings=file.settings, action=arguments.action) for question in questions)


def _as_json(source: Token | None, target: Token, account: Account) -> Json:
    return {
        "source": source.id if source else None,
        "target": target.id,
        "degree": account.degree,
        "ac_bonus": account.bonus,
        "save_bonus": account.bonus,
        "targetable": not account.blocked,
        "hidden": account.hidden,
        "close_call": account.close_call,
        "sealed_off": account.sealed_off,
        "obstacles": [decider.id for decider in account.deciders],
        "vantage": account.vantage,
        "steps": [step.model_dump(exclude_none=True) for step in account.steps],
        "reason": reason(account),
    }


def _add_map_and_plan(commands: Commands) -> None:
    parser = add_command(commands, "map", "draw the cover in every space against an attacker or a side", draw_map)
    add_scene_file(parser)
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("--from", dest="enemies", action="append", metavar="A", help="an attacker; may be repeated")
    against.add_argument("--side", choices=list(SIDES.values()), help="every creature of this disposition")
    parser.add_argument("--token", metavar="T", help="whose cover it is; by default any Medium creature's")
    parser.add_argument("--radius", type=number, metavar="FEET", help="only this far from T, or the first attacker")
    parser.add_argument("-o", dest="output", type=picture, required=True, metavar="PICTURE", help="PNG or SVG")
    add_backdrop(parser)

    parser = add_command(commands, "plan", "find the best spaces that a token can reach", print_plan)
    add_scene_file(parser)
    parser.add_argument("--token", required=True, metavar="T", help="by id or unique name")
    parser.add_argument("--speed", type=number, default=30.0, metavar="FEET", help="30 by default")
    parser.add_argument("--with-side", action="store_true", help="one move for each creature on the token's side")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def draw_map(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    tokens = file.board.scene.tokens
    if arguments.side:
        keys = [key for key, token in tokens.items() if token.active and SIDES[token.side] == arguments.side]
        if not keys:
            raise UserError("no_creature_of_side", side=arguments.side)
    else:
        keys = [find_token(file.board, name) for name in arguments.enemies]
    body = find_token(file.board, arguments.token) if arguments.token else None
    keys = [key for key in keys if key != body]
    if not keys:
        raise UserError("map_needs_enemy")
    call = MapCall(scene=SCENE, enemies=tuple(keys), token=body, radius=arguments.radius, settings=file.settings)
    enemies = [tokens[key] for key in keys]
    backdrop = load_backdrop(arguments, file, enemies[0])
    mapped = finish(cover_map(file.board, call))
    cover_map_picture(file.board, enemies, mapped, backdrop, tokens[body] if body else None).save(arguments.output)
    counts = Counter(space.degree for space in mapped.spaces)
    spaces = (say("terminal.spaces", count=counts[name], degree=degree_words(name)) for name in NAMES)
    tell("map_written", path=arguments.output, spaces=", ".join(spaces))


def print_plan(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    token = find_token(file.board, arguments.token)
    call = PlanCall(scene=SCENE, token=token, speed=arguments.speed, settings=file.settings)
    if arguments.with_side:
        moves = finish(plan_with_side(file.board, call))
        document = {"moves": [{"token": key, **move.model_dump()} for key, move in moves.items()]}
        labelled = [(file.board.scene.tokens[key].name or key, move) for key, move in moves.items()]
    else:
        found = finish(plan(file.board, call))
        document, labelled = found.model_dump(), [(str(rank), move) for rank, move in enumerate(found.moves, 1)]
    if arguments.json:
        show_json(document)
        return
    for label, move in labelled:
        place = f"{move.x:.0f},{move.y:.0f}"
        tell("move" if move.feet else "stay", rank=label, feet=f"{move.feet:g}", place=place, reason=move.reason)


def _add_audit(commands: Commands) -> None:
    parser = add_command(commands, "audit", "check a scene for what will give surprising rulings", print_audit)
    add_scene_file(parser)
    parser.add_argument("--json", action="store_true", help="one JSON object")


def print_audit(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    audit = finish(audit_of(file.board, file.scene.source, file.warnings, file.settings))
    if arguments.json:
        show_json(audit.model_dump())
    else:
        _show_audit(audit)


def _show_audit(audit: Audit) -> None:
    if not audit.findings:
        show(say("audit.clean"))
    for finding in audit.findings:
        show(f"{say(f'severity.{finding.severity}')} ({finding.count}): {finding.message}")
        for place in finding.places:
            tell("finding_at", place=f"{place.x:.0f},{place.y:.0f}", what=_found_at(place, finding))
        for detail in finding.details:
            show(f"    {say('terminal.units', units=detail) if finding.kind == 'unknown_units' else detail}")
        if finding.count > max(MOST_PLACES, len(finding.details)):
            show(f"    {say('audit.more', count=finding.count - MOST_PLACES)}")
    for side in audit.sides:
        shares = ", ".join(f"{degree_words(name)} {count / side.pairs:.0%}" for name, count in side.degrees.items())
        tell("side_cover", side=say(f"side.{side.side}"), count=side.pairs, shares=shares)


def _found_at(place: AuditPlace, finding: AuditFinding) -> str:
    if finding.kind in OF_TOKENS:
        return place.name or place.ids[0]
    if finding.kind == "gap":
        return say("terminal.inches_wide", inches=f"{place.feet * 12:.0f}")
    return say("terminal.feet_long", feet=f"{place.feet:.0f}")
