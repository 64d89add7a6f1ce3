"""The test host is as strict as Foundry is, where the module could otherwise pass here and fail there."""

import pytest
from playwright.sync_api import Error

from tests.module.layouts import archer, goblin, orc, scene, wall


def test_writes_are_cleaned_by_foundrys_fields_and_can_be_altered_or_vetoed(seat):
    table = seat(scene(walls=[wall(0, 0, 1, 0)]))
    gm = table.open("gm", stored={"greeted": True})
    gm.js("""Hooks.once("preCreateWall", (wall, data, options, user) => {
      globalThis.shown = [wall.id, wall.sight, options.keepId, user];
      data.dir = 1;
      wall.updateSource({ "flags.other.mark": true });
    })""")
    make = "async wall => (await canvas.scene.createEmbeddedDocuments('Wall', [wall], { keepId: false }))[0].toObject()"
    first, second = (gm.js(make, {"c": [0.4, 0, 99.6, 0]}) for _ in range(2))
    assert gm.js("shown") == [None, 20, False, "gm"]
    assert (first["c"], first["dir"], first["flags"], second["flags"]) == (
        [0, 0, 100, 0],
        0,
        {"other": {"mark": True}},
        {},
    )
    for wrong in ({"move": 10}, {"threshold": {"sight": 0}}, {"c": None}):
        with pytest.raises(Error, match="may not be"):
            gm.js(make, {"c": [0, 0, 1, 1]} | wrong)
    assert "levels" not in gm.js(make, {"c": [0, 0, 1, 1], "levels": ["upstairs"]})
    assert table.errors.pop() == "Foundry 13 has no Wall.levels"
    gm.js("Hooks.on('preUpdateWall', () => false)")
    assert gm.js("canvas.scene.updateEmbeddedDocuments('Wall', [{ _id: 'wall', door: 1 }])") == []


def test_smooth_graphics_paint_the_modules_drawings(seat):
    gm = seat(scene(archer(), orc(), goblin())).gm.aim("Archer", "Orc")
    gm.use("Bow", 16).click("Why?")
    gm.until("() => play.shapes('oslona.why').length")
    vantage = """async () => {
      await play.paintBoard();
      const [x, y] = play.shapes("oslona.why").find(it => it.kind === "figure").numbers;
      const at = canvas.clientCoordinatesFromCanvas({ x, y });
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas.app.view, -Math.round(at.x), -Math.round(at.y));
      return [PIXI.Graphics === PIXI.smooth.SmoothGraphics, ...copy.getImageData(0, 0, 1, 1).data];
    }"""
    assert gm.js(vantage) == [True, 255, 255, 255, 255]
