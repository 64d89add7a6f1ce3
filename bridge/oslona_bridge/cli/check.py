"""`oslona check`: rule on a scene file."""

import argparse
from collections.abc import Iterable
from itertools import permutations

from pydantic import ValidationError

from oslona_bridge.basics.errors import UserError, first_problem, phrase, phrase_of
from oslona_bridge.basics.fields import Json
from oslona_bridge.cli.arguments import Commands, add_command, given_settings, number, picture, point
from oslona_bridge.cli.console import show, show_json, warn, with_progress
from oslona_bridge.cli.scene_file import SCENE, SceneFile, add_backdrop, add_scene_file, find_token, load, load_backdrop
from oslona_bridge.engine.protocol.questions import Area, Question
from oslona_bridge.engine.rulings.accounts import Account, account_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_bridge.engine.rulings.wording import reason, verdict
from oslona_bridge.foundry.actors import ItemFacts, ItemFlags
from oslona_bridge.pictures.ruling import ruling_picture
from oslona_bridge.text.catalogue import say
from oslona_rules.errors import RulesError
from oslona_rules.scene.features import ACTIONS
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.measure import Detail

SPREADING_SPELL = ItemFacts(id="spreading-spell", flags=ItemFlags(spreads=True))
"""The spell that `--spreads` casts."""


def add_commands(commands: Commands) -> None:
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
