"""A map's picture on its way from the GM's browser to the bridge."""

import json
import struct
import zlib

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.editor.drivers import CanvasEditor
from tests.module.layouts import archer, goblin, orc, scene
from tests.module.maps import backdrop, plain, room, tile, upload
from tests.support.running import wait_until

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
SPY = """{
  globalThis.sent = [];
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (text.includes('"picture.')) sent.push(JSON.parse(text));
    send.call(this, text);
  };
}"""


class Courier:
    """A GM's tab, and what it has told the bridge about pictures."""

    def __init__(self, table):
        self.table = table
        self.tab = table.gm = table.open("gm", prepare=lambda page: page.add_init_script(SPY))

    def calls(self, method):
        return self.tab.js("method => sent.filter(call => call.method === method).map(call => call.params)", method)

    def placed(self, count=1):
        self.tab.until("count => sent.filter(call => call.method === 'picture.place').length >= count", count)
        return self.calls("picture.place")[count - 1]

    def picture(self, count=1):
        """Returns a function that gives the colour at a canvas pixel, in the bridge's copy of the picture."""
        placed = self.placed(count)["picture"]
        file = self.table.bridge.data_dir / "pictures" / placed["hash"]
        wait_until(file.exists)
        with Image.open(file) as opened:
            image = opened.convert("RGB")
        left, top, right, bottom = placed["bounds"]
        return lambda x, y: pure(
            image.getpixel(((x - left) / (right - left) * image.width, (y - top) / (bottom - top) * image.height))
        )


def pure(colour):
    return tuple(255 * (channel > 127) for channel in colour[:3])


def quarters():
    picture = plain(RED, (400, 200))
    for colour, corners in ((GREEN, (200, 0, 400, 100)), (BLUE, (0, 100, 200, 200)), (YELLOW, (200, 100, 400, 200))):
        picture.paste(colour, corners)
    return picture


def test_the_bridges_copy_matches_what_the_canvas_shows(play, host, tmp_path):
    src = upload(host, "quarters.png", quarters())
    tiles = [
        tile(src, 500, 400, 300, 200, rotation=40, sort=2, texture={"scaleX": -1}),
        tile(src, 600, 450, 300, 300, sort=1, texture={"fit": "contain", "anchorX": 0.2}),
        tile(src, 900, 700, 200, 200, hidden=True),
    ]
    ground = backdrop(src, offsetX=30, offsetY=-40, scaleX=1.1, scaleY=0.9, rotation=10)
    gridless = {"type": 0, "size": 100, "distance": 5, "units": "ft"}
    courier = Courier(play(scene(tiles=tiles, padding=0.2, grid=gridless, **ground)))
    colour_at = courier.picture()

    courier.tab.js("canvas.pan({ x: 980, y: 720, scale: 0.5 }), play.paintBoard()")
    courier.tab.page.add_style_tag(content="body > :not(#board) { display: none !important }")
    courier.tab.page.screenshot(path=tmp_path / "canvas.png")
    with Image.open(tmp_path / "canvas.png") as shown:
        points = [(x, y) for x in range(250, 1100, 10) for y in range(380, 880, 10)]
        wrong = [(x, y) for x, y in points if pure(shown.getpixel((x // 2, y // 2))) != colour_at(x, y)]
    assert {colour_at(*point) for point in points} >= {RED, GREEN, BLUE, YELLOW}
    # A point on the border of two colours may fall either way.
    assert len(wrong) < 0.02 * len(points)


def test_a_picture_is_sent_unasked_once_and_never_to_a_player(seat, host):
    picture = room()
    ImageDraw.Draw(picture).text((10, 10), "sent once")
    table = seat(scene(archer(), orc(), **backdrop(upload(host, "room.png", picture))))
    courier = Courier(table)
    courier.picture()
    first = courier.placed()["picture"]
    assert courier.calls("picture.put")
    table.ala.aim("Archer", "Orc").use("Bow", 16)

    courier.tab.reload()
    assert courier.placed()["picture"] == first
    courier.tab.do("create", "Tile", tile(upload(host, "rug.png", plain(BLUE)), 100, 500, 200, 200))
    assert courier.picture(2)(200, 600) == BLUE
    second = courier.placed(2)["picture"]
    assert {call["hash"] for call in courier.calls("picture.put")} == {second["hash"]} != {first["hash"]}
    assert "picture" not in json.dumps(table.world.traffic)


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_each_storey_has_its_own_picture_without_its_roof(seat, host, dnd5e):
    red, green, blue = (upload(host, "part.png", plain(colour)) for colour in (RED, GREEN, BLUE))
    ground = backdrop(red)
    ground["levels"].append({"_id": "loft", "elevation": {"bottom": 20, "top": 40}})
    corner = {"anchorX": 0, "anchorY": 0} if dnd5e == 6 else {}
    fading = {"modes": [1]} if dnd5e == 6 else {"mode": 1}
    tiles = [
        tile(green, 200, 200, 400, 400, corner, elevation=20, occlusion=fading),
        tile(blue, 200, 200, 400, 400, corner, elevation=35, occlusion=fading),
    ]
    flags = {"levels": {"sceneLevels": [[0, 20, "Ground"], [20, 40, "Loft"]]}}
    courier = Courier(seat(scene(tiles=tiles, flags=flags, **ground), dnd5e=dnd5e))
    assert (courier.picture(1)(400, 400), courier.picture(2)(400, 400)) == (RED, GREEN)
    loft = courier.placed(2)
    assert (loft["level"], loft["elevation"]) == ("loft" if dnd5e == 6 else None, 20)
    assert loft["picture"]["bounds"] == [200, 200, 600, 600]


RECORD_RED_THEN_BLUE = """async () => {
  const pen = Object.assign(document.createElement("canvas"), { width: 64, height: 64 }).getContext("2d");
  const recorder = new MediaRecorder(pen.canvas.captureStream(), { mimeType: "video/webm" });
  const parts = [];
  recorder.ondataavailable = ({ data }) => data.size && parts.push(data);
  recorder.start(50);
  while (parts.length < 8) {
    Object.assign(pen, { fillStyle: parts.length < 3 ? "red" : "blue" }).fillRect(0, 0, 64, 64);
    await new Promise(resolve => setTimeout(resolve, 30));
  }
  await new Promise(resolve => Object.assign(recorder, { onstop: resolve }).stop());
  return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}"""


def test_a_video_gives_its_first_frame_and_a_drawing_is_read_too(seat, host):
    courier = Courier(seat(scene()))
    assert courier.placed()["picture"] is None
    video = upload(host, "river.webm", bytes(courier.tab.js(RECORD_RED_THEN_BLUE)))
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9H0" fill="lime"/></svg>'
    courier.tab.js(
        "([src, tile]) => Promise.all([canvas.scene.update({ background: { src } }), play.create('Tile', tile)])",
        [video, tile(upload(host, "sign.svg", svg), 0, 0, 500, 500)],
    )
    colour_at = courier.picture(2)
    assert (colour_at(1000, 1000), colour_at(250, 250)) == (RED, GREEN)


def png_of_size(side):
    """Returns a black picture that is small as a file."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, rows = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), zlib.compress(bytes(side * (1 + side // 8)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("missing", "could not be loaded"),
        ("damaged", "is damaged"),
        ("enormous", "has more than 200 million pixels"),
        ("foreign", "is on another site"),
    ],
)
def test_a_bad_picture_gets_a_clear_message_and_costs_no_ruling(seat, host, flaw, words):
    content = {"damaged": b"\x89PNG and no more", "enormous": png_of_size(16_000)}.get(flaw, plain(RED))
    src = upload(host, "<b>my map.png", content)
    src = {"missing": f"maps/gone/{src}", "foreign": f"http://localhost:{host.port}/{src}"}.get(flaw, src)
    table = seat(scene(archer(), orc(), goblin(), **backdrop(src)))
    expect(table.gm.notices).to_contain_text(f"“<b>my map.png” {words}")
    expect(CanvasEditor(table.gm, "find").message).to_contain_text(words)
    assert table.ala.aim("Archer", "Orc").use("Bow", 16).rows == {"Orc": "miss 17"}
    assert (table.gm.notices.count(), table.ala.notices.count()) == (1, 0)


def test_a_missing_tile_is_left_out_of_the_picture(seat, host):
    tiles = [tile("maps/gone/crate.png", 0, 0, 500, 500)]
    courier = Courier(seat(scene(tiles=tiles, **backdrop(upload(host, "floor.png", plain(RED))))))
    assert courier.picture()(250, 250) == RED
    expect(courier.tab.notices).to_contain_text("“crate.png” could not be loaded")


@pytest.mark.parametrize("dnd5e", [5, 6])
def test_a_floor_tile_ends_where_it_is_transparent(seat, host, dnd5e):
    half = plain((0, 0, 0, 0))
    half.paste((*RED, 255), (0, 0, 100, 50))
    flags = {"levels": {"blockSightMovement": True}}
    place = (0, 0) if dnd5e == 5 else (500, 500)
    floor = tile(upload(host, "loft.png", half), *place, 1000, 1000, _id="floor", elevation=15, flags=flags)
    table = seat(scene(archer(4, 2), orc(6, 2, elevation=15), tiles=[floor]), dnd5e=dnd5e)
    ala = table.ala.aim("Archer", "Orc")
    ala.wait_for_texts("badges", ["Total cover"])
    table.gm.change("canvas.scene.tiles.get('floor').update({ 'texture.scaleY': -1 })")
    ala.wait_for_texts("badges", ["No cover"])
