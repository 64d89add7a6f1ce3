"""Seeded damage to each kind of file. It may be read or refused, and must never raise anything but a user's error.

`OSLONA_FUZZ_SEEDS=100-20000` makes a longer run.
"""

import json
import os
import random
import shutil
import zipfile
from base64 import b64encode
from io import BytesIO

import pytest
import yaml
from PIL import Image, features

from oslona_bridge.basics.errors import UserError
from oslona_bridge.files import leveldb
from oslona_bridge.files.map_picture import decode_base64_picture, decode_picture
from oslona_bridge.files.scenes import scenes_at, scenes_of_file
from oslona_bridge.files.storey_pictures import storey_picture
from oslona_bridge.foundry.board import Board
from oslona_bridge.log import reading
from oslona_bridge.log.backups import back_up, described
from oslona_bridge.log.database import with_log, with_sound_log
from oslona_bridge.log.reading import Filter
from oslona_bridge.log.rescue import rescue
from oslona_bridge.log.restoring import restore, unpacked
from oslona_bridge.pictures.drawing import preview_of
from oslona_bridge.pictures.store import PictureStore
from oslona_rules.errors import RulesError
from tests.bridge.test_fuzz import RICH, UVTT, damaged
from tests.support.layouts import fence, scene
from tests.support.logs import write_campaign
from tests.support.other_modules import TERRAIN_TYPES, with_every_module
from tests.support.packs import records, write_pack, write_package, write_world

SEEDS = range(*map(int, os.environ.get("OSLONA_FUZZ_SEEDS", "0-100").split("-")))
EXTREMES = [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\xff\xff", b"\x80" * 9, b"\1"]


def mutated(data, rng, pieces=EXTREMES):
    """Most damage goes to the two ends, where formats keep their lengths and offsets."""
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        anywhere = rng.randrange(len(data) + 1)
        at = rng.choice([anywhere, anywhere, anywhere % 120, len(data) - anywhere % 200 % (len(data) + 1)])
        piece = rng.choice([rng.choice(pieces), rng.randbytes(1), data[anywhere : anywhere + 20], b""])
        replaced = rng.choice([len(piece)] * 6 + [0, 1, 7, len(data)])
        data[at : at + replaced] = piece
    return bytes(data)


def survives(read, share=1):
    """Runs `read` with each seed. It must be seen both to succeed and to refuse, or the damage has told nothing."""
    outcomes = set()
    for seed in SEEDS[::share]:
        try:
            read(random.Random(seed))
            outcomes.add("read")
        except (UserError, RulesError):
            outcomes.add("refused")
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert outcomes == {"read", "refused"}


def load_all(listing):
    """Does with each scene what opening it on the review page does."""
    for listed in listing.scenes:
        source = listing.read(listed, [])
        board = Board.load(source, [])
        levels = board.dimensions.document.levels
        storey_picture(listing.pictures, source, board.dimensions, levels[0].id if levels else None, [])


def picture(kind, mode="RGB", **options):
    Image.linear_gradient("L").resize((24, 17)).convert(mode).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def pictures():
    turned, frames = Image.Exif(), {"save_all": True, "append_images": [Image.new("RGB", (24, 17), "red")]}
    turned[0x0112], turned[0x010F], turned[0x011A] = 6, "a camera", 72.0
    return [
        *(picture("PNG", mode) for mode in ("RGBA", "P", "I;16", "1", "LA")),
        *(picture(kind, exif=turned) for kind in ("PNG", "JPEG", "WEBP")),
        *(picture(kind, **frames) for kind in ("PNG", "GIF", "WEBP", "MPO")),
        picture("PNG", "P", transparency=3),
        picture("JPEG", "CMYK", progressive=True),
        picture("WEBP", "RGBA", lossless=True),
        picture("BMP", "P"),
        *([picture("AVIF")] if "avif" in features.get_supported_modules() else []),
    ]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pictures(tmp_path):
    samples, store = pictures(), PictureStore(tmp_path)

    def read(rng):
        for sample in rng.sample(samples, 2):
            data = mutated(sample, rng)
            if max(decode_picture(data).size) < 500:
                store.add_file("key", data)
                assert preview_of(store.image("key")).data

    survives(read)


def test_a_picture_is_turned_though_the_rest_of_its_exif_data_is_wrong():
    """A longer run found this: the camera's name under the tag of a resolution, which should be a number."""
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a camera"
    data = picture("JPEG", exif=exif).replace(b"\x01\x0f\x00\x02", b"\x01\x1b\x00\x02")
    assert b"\x01\x1b\x00\x02" in data
    assert decode_picture(data).size == (17, 24)


def test_universal_vtt():
    source = UVTT | {"portals": [{**UVTT["portals"][0], "closed": False}], "image": b64encode(picture("PNG")).decode()}

    def read(rng):
        data = json.dumps(damaged(source, rng)).encode()
        data = mutated(data, rng, [b"\\", b"\\u00", b"\\ud800", b'"', b"="]) if rng.random() < 0.5 else data
        load_all(listing := scenes_of_file(data, "map.dd2vtt", []))
        decode_base64_picture(listing.scenes[0].packed.picture)

    survives(read)


YAML_PIECES = [
    *(b" %b " % it for it in b"&a *a <<: ? - [ { } | > ' \" --- .inf .nan 0x 0o7 1e999 1:2 ~ = %YAML".split()),
    *(b" !!%b " % it for it in b"binary set omap pairs int float bool timestamp null map python/name:os.name".split()),
    b"\n", b"\t", b"\xef\xbb\xbf", b'"\\ud800"', b'"\\U99999999"',
]  # fmt: skip


def test_yaml():
    texts = [yaml.safe_dump(scene(fence(5)), default_flow_style=flow).encode() for flow in (False, True)]
    survives(lambda rng: load_all(scenes_of_file(mutated(rng.choice(texts), rng, YAML_PIECES), "scene.yml", [])))


ACTOR = {
    "_id": "hero",
    "system": {"traits": {"size": "lg"}, "attributes": {"hp": {"value": 1}}},
    "items": [{"_id": "i"}],
}
STORED = scene(fence(5, _id="wall"), tokens=[{"_id": "A", "x": 0, "y": 0, "actorId": "hero", "delta": {"_id": "d"}}])


@pytest.mark.parametrize("checksums", ["as they are", "made to agree"])
def test_leveldb(tmp_path, monkeypatch, checksums):
    """A checksum stops nearly all random damage, so the parsers behind it are also tried with any checksum passing."""
    world = write_world(tmp_path / "world", [STORED], [ACTOR], records("scenes", STORED | {"_id": "recent"}))
    files = {path: path.read_bytes() for path in sorted((world / "data").rglob("*")) if path.is_file()}
    if checksums == "made to agree":
        agreeable = type("Agreeable", (), {"__ne__": lambda *_: False})()
        monkeypatch.setattr(leveldb, "checksum", lambda _: agreeable)

    def read(rng):
        path = rng.choice(list(files))
        path.write_bytes(mutated(files[path], rng))
        try:
            load_all(scenes_at(world, []))
        finally:
            path.write_bytes(files[path])

    survives(read)


def test_the_records_of_a_pack(tmp_path):
    stored = {
        key.decode(): json.loads(it) for key, it in (records("scenes", STORED) | records("actors", ACTOR)).items()
    }

    def read(rng):
        shutil.rmtree(tmp_path / "pack", ignore_errors=True)
        recent = {key.encode(): json.dumps(it).encode() for key, it in damaged(stored, rng).items()}
        load_all(scenes_at(write_pack(tmp_path / "pack", recent=recent), []))

    survives(read, share=2)


TILE = {"x": 20, "y": 20, "width": 90, "height": 60, "rotation": 20, "alpha": 0.5, "sort": 1, "elevation": 0}
TEXTURE = {"src": "modules/maps/map.png", "fit": "cover", "scaleX": 1, "anchorX": 0.5, "offsetX": 3, "rotation": 5}
PAINTED = {
    "grid": {"size": 100, "distance": 5},
    "width": 300,
    "height": 200,
    "walls": [],
    "background": TEXTURE,
    "tiles": [TILE | {"texture": TEXTURE}],
    "flags": {"levels": {"backgroundElevation": 0, "sceneLevels": [[0, 9, "hall"], [10, 19, "loft"]]}},
}
MANIFEST = {"id": "maps", "title": "Maps", "packs": [{"name": "maps", "type": "Scene", "path": "packs/maps.db"}]}


def test_folders_of_sources_with_their_pictures(tmp_path):
    module = write_package(tmp_path / "maps", "module")
    (module / "map.png").write_bytes(picture("PNG"))
    (module / "packs").mkdir()

    def read(rng):
        source = damaged({"manifest": MANIFEST, "scene": PAINTED, "actor": ACTOR}, rng)
        (module / "module.json").write_text(json.dumps(source["manifest"]))
        (module / "actor.json").write_text(json.dumps(source["actor"]))
        # With an empty pack, the scene is found among the sources.
        (module / "packs" / "maps.db").write_text(rng.choice(["", f"{json.dumps(source['scene'])}\n" * 2]))
        (module / "scene.json").write_text(json.dumps(source["scene"]))
        load_all(scenes_at(module, []))

    survives(read, share=2)


def test_other_modules_data_in_a_world(tmp_path):
    world = write_package(tmp_path / "world")
    (world / "data").mkdir()

    def read(rng):
        setting = {"_id": "s", "key": "terrain-height-tools.terrainTypes", "value": TERRAIN_TYPES}
        stored = {"scenes": damaged(with_every_module(rng.randrange(4)), rng), "settings": damaged(setting, rng)}
        for name, document in stored.items():
            (world / "data" / f"{name}.db").write_text(f"{json.dumps(document)}\n")
        load_all(scenes_at(world, []))

    survives(read)


def test_zips(tmp_path):
    world = write_world(tmp_path / "world", [STORED], [ACTOR])
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("żółć/scene.json", json.dumps(STORED))
        with archive.open("scene.yml", "w", force_zip64=True) as entry:
            entry.write(yaml.safe_dump(STORED).encode())
    shutil.make_archive(world, "zip", world)
    samples = [file.getvalue(), (tmp_path / "world.zip").read_bytes()]
    survives(lambda rng: load_all(scenes_of_file(mutated(rng.choice(samples), rng), "world.zip", [])))


def test_tile_masks():
    floor = RICH["tiles"][0]

    def read(rng):
        columns = rng.choice([1, 3, 40, 512])
        runs = [[sorted(rng.choices(range(columns + 1), k=2)) for _ in range(3)] for _ in range(rng.randint(1, 12))]
        mask = {"columns": columns, "rows": [[run for run in row if run[0] < run[1]] for row in runs]}
        size = {"width": rng.choice([600, 600, 0, 1e-9, -1e7]), "rotation": rng.choice([0, 90, 33.3, 1e-9])}
        source = {"grid": {"size": 100}, "tiles": [floor | size | {"mask": mask}]}
        Board.load(damaged(source, rng) if rng.random() < 0.5 else source, [])

    survives(read)


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    return write_campaign(tmp_path_factory.mktemp("campaign"), 30)


def read_every_decision(db):
    for row in reading.rows(db, Filter()):
        reading.entry(db, row["id"]).scene()


def overwritten(data, rng):
    """A database is damaged in place, mostly at the start of a page, where the places of its rows are."""
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) // 4096) * 4096 + rng.randrange(rng.choice([12, 100, 4080, 4080]))
        piece = rng.choice([rng.choice(EXTREMES), bytes([data[at] ^ 1 << rng.randrange(8)])])
        data[at : at + len(piece)] = piece
    return bytes(data)


def test_backups(campaign, tmp_path):
    backup = with_log(campaign.parent, lambda db: back_up(db, campaign.parent, tmp_path / "backup.zip")).path
    zipped, log = backup.read_bytes(), campaign.read_bytes()

    def read(rng):
        backup.write_bytes(mutated(zipped, rng) if rng.random() < 0.5 else overwritten(log, rng))
        described(backup)
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
        with unpacked(backup, tmp_path / "data", backup.name) as checked:
            restore(checked, tmp_path / "data")
        try:
            with_sound_log(tmp_path / "data", read_every_decision)
        except UserError as error:
            raise AssertionError("an unsound backup was restored") from error

    survives(read, share=3)


def test_any_damaged_log_is_rescued_into_a_sound_one(campaign, tmp_path):
    log = campaign.read_bytes()
    for seed in SEEDS[::5]:
        (tmp_path / "log.sqlite3").write_bytes(overwritten(log, random.Random(seed)))
        rescued = rescue(tmp_path)
        assert rescued.decisions >= 27, f"seed {seed}"
        with_sound_log(tmp_path, read_every_decision)
        rescued.kept_as.unlink()
