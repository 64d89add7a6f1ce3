"""Small files that unpack to something enormous. Each is refused for that, within a cap on memory."""

import gc
import json
import struct
import sys
import zipfile
import zlib
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from oslona_bridge.files import parsing, storey_pictures
from oslona_bridge.files.leveldb import checksum
from oslona_bridge.files.scenes import read_scenes
from tests.support.layouts import rectangle, scene
from tests.support.logs import select, write_campaign
from tests.support.packs import journal, journal_of, table, varint, write_pack, write_package
from tests.support.running import oslona

MB = 2**20
MOST_GROWTH = 750 * MB
PAIR = "--from", "A", "--to", "T"
TOO_MANY_PARTS, ENORMOUS = "far more parts than any scene", "something enormous"


def oslona_under_cap(*args):
    """Only Linux enforces the cap. Elsewhere the command must still give the same answer without it."""
    if sys.platform != "linux":
        return oslona(*args)
    import resource

    usual = resource.getrlimit(resource.RLIMIT_AS)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MOST_GROWTH, usual[1]))
    # The collector would walk all of this process's objects, over and over.
    gc.disable()
    try:
        return oslona(*args)
    finally:
        gc.enable()
        resource.setrlimit(resource.RLIMIT_AS, usual)


def png_of(width, height, *chunks):
    """Only the header is true, since nothing after it may be read."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    parts = header, *chunks, b"IDAT" + zlib.compress(bytes(MB)), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in parts
    )


def small(kind, size=(16, 16), **options):
    Image.new("RGB", size, "red").save(file := BytesIO(), kind, **options)
    return file.getvalue()


def webp_of(side):
    data = small("WEBP", lossless=True)
    return data[:21] + struct.pack("<I", (side - 1) | (side - 1) << 14) + data[25:]


def jpeg_of(side, **options):
    return small("JPEG", **options).replace(b"\x08\x00\x10\x00\x10", struct.pack(">BHH", 8, side, side))


def jpeg_of_many_scans():
    data = jpeg_of(8000, progressive=True)
    return data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 50_000 + data[-2:]


PICTURES = {
    "a PNG": (lambda: png_of(60_000, 60_000), "million pixels"),
    "a PNG one pixel wide": (lambda: png_of(1, 79_000_000), "pixels long"),
    "a PNG's text": (lambda: png_of(8, 8, b"zTXtkey\0\0" + zlib.compress(bytes(50 * MB))), "is damaged"),
    "a WebP": (lambda: webp_of(16_000), "million pixels"),
    "a JPEG": (lambda: jpeg_of(60_000), "million pixels"),
    "a JPEG that is painted over and over": (jpeg_of_many_scans, "is damaged"),
    "a GIF's frame": (lambda: small("GIF").replace(b",\0\0\0\0\x10\0\x10\0", b",\0\0\0\0" + b"\xff" * 4), "million"),
}


@pytest.mark.parametrize(("make", "cause"), PICTURES.values(), ids=PICTURES)
def test_a_picture(saved, tmp_path, make, cause):
    picture = saved(make(), "picture")
    drawn = oslona_under_cap("check", saved(scene()), *PAIR, "--picture", picture, "-o", tmp_path / "out.svg")
    assert (drawn.returncode, drawn.stderr.count("\n"), cause in drawn.stderr) == (0, 1, True), drawn.stderr


RESOLUTION = {"resolution": {"map_size": {"x": 20, "y": 20}}}


def test_a_picture_inside_a_universal_vtt_file(saved, tmp_path):
    image = b64encode(png_of(60_000, 60_000)).decode() + "\n" * (12 * MB)
    file = saved(RESOLUTION | {"image": image}, "map.dd2vtt")
    places = "--place", "A=50,50", "--place", "T=550,50"
    drawn = oslona_under_cap("check", file, *PAIR, *places, "-o", tmp_path / "out.svg")
    assert (drawn.returncode, "million pixels" in drawn.stderr) == (0, True), drawn.stderr


def test_tiles_that_each_cover_a_large_map(tmp_path, monkeypatch):
    # Painting up to the real limits takes seconds, so both are a tenth as large here.
    for limit in ("MOST_PIXELS", "MOST_PAINTED_PIXELS"):
        monkeypatch.setattr(storey_pictures, limit, getattr(storey_pictures, limit) // 10)
    module = write_package(tmp_path / "maps", "module")
    (module / "tile.png").write_bytes(small("PNG"))
    tile = {"x": 0, "y": 0, "width": 9000, "height": 9000, "texture": {"src": "modules/maps/tile.png"}}
    (module / "scene.json").write_text(json.dumps(scene(width=9000, height=9000, tiles=[tile] * 2000)))
    drawn = oslona_under_cap("check", module, *PAIR, "-o", tmp_path / "out.svg")
    assert (drawn.returncode, "tiles" in drawn.stderr) == (0, True), drawn.stderr


def zip_of(path, files, padding=0):
    """Padding that is stored as it is lets a zip grow by more, before it has grown a hundredfold."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files:
            archive.writestr(name, data)
        archive.writestr("padding", bytes(padding), zipfile.ZIP_STORED)


def zip_with_a_long_index(path):
    zip_of(path, [])
    data = path.read_bytes()
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    index = data[start:end] * 2_500_000
    path.write_bytes(data[:start] + index + data[end : end + 12] + struct.pack("<I", len(index)) + data[end + 16 :])


def zip_that_understates(path):
    zip_of(path, [("scene.json", b" " * (100 * MB))])
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 100 * MB), struct.pack("<I", 100)))


LAUGHS = "a0: &a0 [[], [], []]\n" + "".join(f"a{it + 1}: &a{it + 1} [{f'*a{it}, ' * 9}]\n" for it in range(5))


def folder_of_laughs(path):
    path.mkdir()
    for number in range(300):
        (path / f"{number}.yml").write_text(LAUGHS)


def pack_with(path, **files):
    write_pack(path, documents=[{"_id": "scene"}])
    for suffix, data in files.items():
        next(path.glob(f"*.{suffix}")).write_bytes(data)


def pack_with_a_block_that_overstates(path):
    data = table([(b"!scenes!scene" + struct.pack("<Q", 257), b"{}")])
    length = next(it for it in range(1, 99) if data[it : it + 4] == struct.pack("<I", checksum(data[:it])))
    block = (varint(4000 * MB) + data[:length])[: length - 1] + b"\1"
    pack_with(path, ldb=block + struct.pack("<I", checksum(block)) + data[length + 4 :])


def pack_with_a_repeated_wall(path):
    wall = {b"!scenes.walls!s.w": json.dumps({"c": [0, 0, 1, 1], "note": "x" * MB}).encode()}
    write_pack(path, recent={b"!scenes!s": json.dumps({"walls": ["w"] * 200_000}).encode()} | wall)


CHEQUERED_FLOOR = rectangle(0, 0, 50, 50) | {
    "elevation": 9,
    "flags": {"levels": {"blockSightMovement": True}},
    "mask": {"columns": 140, "rows": [[[it, it + 1] for it in range(row % 2, 140, 2)] for row in range(140)]},
}
EMPTY_LISTS = b"[" + b"[]," * MB + b"[]]"
SCENES = {
    "a zip": ("a.zip", lambda path: zip_of(path, [("scene.json", bytes(200 * MB))]), ENORMOUS),
    "a zip's index": ("a.zip", zip_with_a_long_index, ENORMOUS),
    "a zip's folders": (
        "a.zip",
        lambda path: zip_of(path, [(f"{it}/" * 9000 + "x", "") for it in range(400)]),
        ENORMOUS,
    ),
    "a zip that understates": ("a.zip", zip_that_understates, "damaged"),
    "a zip of many sources": (
        "a.zip",
        lambda path: zip_of(path, [(f"{it}.json", EMPTY_LISTS) for it in range(40)], 2 * MB),
        TOO_MANY_PARTS,
    ),
    "YAML's aliases in many files": ("sources", folder_of_laughs, TOO_MANY_PARTS),
    "YAML's merges": (
        "a.yml",
        lambda path: path.write_text(
            "a0: &a0 {k: v}\n" + "".join(f"a{it + 1}: &a{it + 1} {{<<: [*a{it}, *a{it}]}}\n" for it in range(60))
        ),
        TOO_MANY_PARTS,
    ),
    "YAML's values": ("a.yml", lambda path: path.write_text("[" + "a," * 2_800_000 + "]"), TOO_MANY_PARTS),
    "YAML's numbers in base 60": ("a.yml", lambda path: path.write_text("!!int " + "1:" * MB + "1"), "no Foundry"),
    "the lines of a NeDB pack": ("a.db", lambda path: path.write_bytes(b"{}\n" * (15 * MB)), TOO_MANY_PARTS),
    "the damaged lines of a NeDB pack": (
        "a.db",
        lambda path: path.write_bytes(b"{}\n{}\n" + b"x\n" * (8 * MB)),
        TOO_MANY_PARTS,
    ),
    "the points of a Universal VTT file": (
        "a.dd2vtt",
        lambda path: path.write_text(json.dumps(RESOLUTION | {"line_of_sight": [[None] * (8 * MB)]})),
        "the limit is 100000",
    ),
    "the masks of floor tiles": (
        "a.json",
        lambda path: path.write_text(json.dumps(scene(tiles=[CHEQUERED_FLOOR] * 100))),
        TOO_MANY_PARTS,
    ),
    "a LevelDB block": ("pack", pack_with_a_block_that_overstates, "is damaged"),
    "a LevelDB journal": (
        "journal",
        lambda path: pack_with(path, log=journal([struct.pack("<QI", 2, MB) + bytes(2 * MB)] * 15)),
        TOO_MANY_PARTS,
    ),
    "LevelDB's records together": (
        "pack",
        lambda path: pack_with(
            path, log=journal_of({b"!scenes!%d" % it: b'{"a":%b}' % EMPTY_LISTS for it in range(20)})
        ),
        TOO_MANY_PARTS,
    ),
}


@pytest.mark.parametrize(("name", "write", "cause"), SCENES.values(), ids=SCENES)
def test_a_scene_file(tmp_path, monkeypatch, name, write, cause):
    # Counting up to these limits takes seconds, so they are a tenth as large here. JSON meets the real one.
    for limit in {"a.yml": ["MOST_YAML_EVENTS"], "journal": ["MAX_CONTAINERS"]}.get(name, ()):
        monkeypatch.setattr(parsing, limit, getattr(parsing, limit) // 10)
    write(tmp_path / name)
    refused = oslona_under_cap("audit", tmp_path / name)
    assert (refused.returncode, refused.stderr.count("\n"), cause in refused.stderr) == (2, 1, True), refused.stderr[
        -500:
    ]


def test_a_record_that_is_named_over_and_over_is_read_once(tmp_path):
    pack_with_a_repeated_wall(tmp_path / "pack")
    assert [len(it["walls"]) for it in read_scenes(tmp_path / "pack", [])] == [1]


def test_a_backup_and_a_record_in_one(tmp_path):
    log, packer = write_campaign(tmp_path / "other", 21), zlib.compressobj(1)
    # After a full flush, each megabyte of zeros packs to the same bytes. The record ends with the checksum of them all.
    first, later = (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    record = first + later * 1099 + packer.flush()[:-4] + struct.pack(">HH", 1100 * MB % 65521, 1)
    select(log, "UPDATE details SET record = ? WHERE number = 1", record)
    zip_of(tmp_path / "backup.zip", [("log.sqlite3", bytes(200 * MB))])
    for source, cause in ((tmp_path / "backup.zip", ENORMOUS), (log, "is damaged")):
        refused = oslona_under_cap("log", "--restore", source, "--yes", "--data-dir", tmp_path / "data")
        assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr
