"""oslona-cli.exe: what needs a library's own files in the download, and the launcher as Windows runs it."""

import json

from oslona_bridge.demo import PICTURE_FILE
from oslona_bridge.text.catalogue import say
from tests.support.layouts import scene, token


def test_a_scene_in_the_polish_code_page_is_read_and_a_picture_is_told_from_one(computer, program):
    file, cli = computer.home / "scena.json", program.with_name("oslona-cli.exe")
    file.write_text(json.dumps(scene(token("Żółty łucznik", 3, 3)), ensure_ascii=False), "cp1250")
    assert "Żółty łucznik" in computer.run(cli, "check", computer.path(file), "--all")
    file.write_bytes(PICTURE_FILE.read_bytes())
    assert "is a picture" in computer.run(cli, "check", computer.path(file), "--all", check=False)


def test_the_launcher_says_that_oslona_has_moved(computer, program):
    desktop, cli = computer.home / "Pulpit", program.with_name("oslona-cli.exe")
    computer.run(cli, "install", "--zip", computer.path(computer.home / "it.zip"), "--launcher", computer.path(desktop))
    moved = program.parent.rename(computer.home / "Gry")
    try:
        printed = computer.run("cmd", "/c", computer.path(desktop / "Oslona.bat"), check=False)
    finally:
        moved.rename(program.parent)
    assert say("terminal.launcher_lost", path="PATH").partition("PATH")[2] in printed
