"""`oslona audit`: the scene check."""

import argparse

from oslona_bridge.cli.arguments import Commands, add_command
from oslona_bridge.cli.console import finish, show, show_json, tell
from oslona_bridge.cli.scene_file import add_scene_file, load
from oslona_bridge.engine.rulings.wording import degree_words
from oslona_bridge.engine.tactics.audits import MOST_PLACES, Audit, Finding, Place, audit_of
from oslona_bridge.text.catalogue import say


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "audit", "check a scene for what will give surprising rulings", print_audit)
    add_scene_file(parser)
    parser.add_argument("--json", action="store_true", help="one JSON object")


def print_audit(arguments: argparse.Namespace) -> None:
    file = load(arguments)
    audit = finish(audit_of(file.board, file.warnings, file.settings))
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
        if finding.count > MOST_PLACES:
            show(f"    {say('audit.more', count=finding.count - MOST_PLACES)}")
    for side in audit.sides:
        shares = ", ".join(f"{degree_words(name)} {count / side.pairs:.0%}" for name, count in side.degrees.items())
        tell("side_cover", side=say(f"side.{side.side}"), count=side.pairs, shares=shares)


def _found_at(place: Place, finding: Finding) -> str:
    if finding.kind == "token_in_wall":
        return place.name or place.ids[0]
    if finding.kind == "gap":
        return say("terminal.inches_wide", inches=f"{place.feet * 12:.0f}")
    return say("terminal.feet_long", feet=f"{place.feet:.0f}")
