"""Packs, worlds, modules, zips and folders of sources, as the commands take them."""

import json
import shutil
import zipfile
from unicodedata import normalize

import pytest
import yaml
from PIL import Image

from oslona_bridge.files import leveldb
from oslona_bridge.files.scenes import read_scenes
from tests.support.layouts import fence, scene, token
from tests.support.packs import journal_of, records, write_pack, write_package, write_world

ARCHER = {
    "_id": "archer",
    "system": {"traits": {"size": "med"}},
    "items": [{"_id": "feat", "name": "Sharpshooter", "system": {"identifier": "sharpshooter"}}],
}
SHOOTER = {"_id": "A", "name": "A", "x": 0, "y": 0, "actorId": "archer"}
YARD = scene(SHOOTER, token("B", 5, 0), fence(20))
"""B gives T half cover, unless the archer's feat is found."""
CELLAR = scene(fence(5), _id="cellar", name="Piwnica Żółwia")
PACKS = [{"name": "maps", "type": "Scene", "path": "packs/maps.db"}, {"name": "cast", "type": "Actor"}]


@pytest.fixture
def degree(lines):
    def of(path, name="Yard"):
        return lines("check", path, "--scene", name, "--from", "A", "--to", "T", "--action", "rwak", "--json")[0][
            "degree"
        ]

    return of


@pytest.fixture
def refusal(run):
    def of(path):
        status, out, err = run("check", path, "--all")
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return of


def world(folder):
    return write_world(folder / "home", [YARD, CELLAR], [ARCHER])


def module(folder):
    root = write_package(folder / "maps", "module", packs=PACKS)
    write_pack(root / "packs" / "maps", "scenes", [YARD, CELLAR])
    write_pack(root / "packs" / "cast", "actors", [ARCHER])
    (root / "packs" / "maps.db").write_text(json.dumps(scene(name="Left over from Foundry 10")))
    return root


def old_world(folder):
    (folder / "data").mkdir()
    (folder / "data" / "scenes.db").write_text(f"{json.dumps(YARD)}\n{json.dumps(CELLAR)}\n")
    (folder / "data" / "actors.db").write_text(json.dumps(ARCHER))
    return write_package(folder)


def sources(folder, suffix=".json", dump=json.dumps):
    for name, document in {"maps/yard": YARD, "maps/deep/cellar": CELLAR, "cast/archer": ARCHER}.items():
        (file := folder / "src" / f"{name}{suffix}").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dump(document), "utf-8")
    return write_package(folder, "module", packs=PACKS)


def zipped(folder, inside="."):
    return shutil.make_archive(folder.with_name("packed"), "zip", folder / inside)


FORMS = {
    "a world": world,
    "a world's pack": lambda it: world(it) / "data" / "scenes",
    "a world of Foundry 10": old_world,
    "a module": module,
    "a module's zip": lambda it: zipped(module(it)),
    "a zip with the module in a folder": lambda it: zipped(module(it).parent),
    "an adventure": lambda it: write_pack(
        it / "pack", "adventures", [{"_id": "tale", "scenes": [YARD, CELLAR], "actors": [ARCHER]}]
    ),
    "JSON sources": sources,
    "YAML sources": lambda it: sources(it, ".yml", yaml.safe_dump),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_its_scenes_with_their_actors_and_is_left_untouched(degree, tmp_path, form):
    (folder := tmp_path / "Moje światy").mkdir()
    path = FORMS[form](folder)

    def files():
        return {it: (it.stat().st_mtime_ns, it.is_file() and it.read_bytes()) for it in tmp_path.rglob("*")}

    before = files()
    assert (degree(path), degree(path, "piwnica żółwia")) == ("none", "total")
    assert files() == before


def test_a_pack_without_its_actors_rules_without_their_feats(degree, tmp_path):
    assert degree(write_pack(tmp_path / "pack", "scenes", [YARD])) == "half"


def test_a_scene_comes_back_whole_from_its_records(tmp_path):
    delta = {"_id": "B", "items": [{"_id": "i"}], "effects": [{"_id": "e", "statuses": ["dead"]}]}
    regions = [{"_id": "R", "behaviors": [{"_id": "b", "type": "defineSurface"}]}]
    whole = scene(token("B", 5, 0, delta=delta), [fence(x) for x in range(900)], regions=regions)
    twin = CELLAR | {"_id": "scene2"}
    assert read_scenes(write_pack(tmp_path / "tables", "scenes", [whole, twin]), []) == [whole, twin]
    assert read_scenes(write_pack(tmp_path / "journal", recent=records("scenes", whole | {"x": "x" * 70_000})), []) == [
        whole | {"x": "x" * 70_000}
    ]


def test_a_child_that_is_named_many_times_is_there_once(tmp_path):
    def with_repeats(times):
        delta = {"_id": "B", "items": [{"_id": "club"}] * times, "effects": [{"_id": "prone"}] * times}
        source = scene(token("B", 5, 0, delta=delta), fence(5))
        return source | {"walls": source["walls"] * times, "tokens": source["tokens"] * times}

    warnings = []
    assert read_scenes(write_pack(tmp_path / "pack", "scenes", [with_repeats(11)]), warnings) == [with_repeats(1)]
    assert warnings == []


@pytest.mark.parametrize(("name", "expected"), [("item-named-11-times", "total"), ("effect-named-4-times", "none")])
def test_packs_with_repeats_as_published_ones_have_them(shared, degree, name, expected):
    assert degree(shared / "packs" / "repeats" / name, "Case") == expected


def module_with_an_adventure(folder, copy):
    root = write_package(folder / "tale", "module", packs=[PACKS[0], {"name": "tale", "type": "Adventure"}])
    write_pack(root / "packs" / "maps", "scenes", [YARD])
    write_pack(root / "packs" / "tale", "adventures", [{"_id": "tale", "scenes": [copy], "actors": [ARCHER]}])
    return root


@pytest.mark.parametrize("choice", [(), ("--scene", "Yard"), ("--scene", "yard"), ("--scene", "scene")])
def test_a_scene_that_is_also_in_an_adventure_opens_with_its_actors(run, tmp_path, choice):
    root = module_with_an_adventure(tmp_path, YARD | {"sort": 7})
    status, out, err = run("check", root, *choice, "--from", "A", "--to", "T", "--action", "rwak")
    assert (status, "no cover" in out, err) == (0, True, "")


def test_a_copy_that_differs_is_told_of_and_can_be_opened(run, degree, tmp_path):
    root = module_with_an_adventure(tmp_path, scene(SHOOTER, fence(5)))
    status, _, err = run("check", root, "--all")
    assert (status, err.endswith("open it with --scene scene#1\n")) == (0, True)
    assert (degree(root, "scene"), degree(root, "scene#1")) == ("none", "total")


@pytest.mark.parametrize("ids", [("one", "two"), (None, None), ("one", None)])
def test_each_id_that_is_offered_opens_its_scene(run, degree, saved, ids):
    file = saved([source | {"_id": key, "name": "Yard"} for source, key in zip((YARD, CELLAR), ids, strict=True)])
    offered = run("check", file, "--scene", "Yard", "--all")[2].partition("ids: ")[2].split(",")
    assert [degree(file, key.strip('" \n')) for key in offered] == ["half", "total"]


def test_the_latest_write_holds_and_leftover_files_do_not_count(tmp_path):
    moved = json.dumps({"_id": "w1", "c": [1, 2, 3, 4]}).encode()
    pack = write_pack(
        tmp_path / "pack", "scenes", [YARD, CELLAR], {b"!scenes!cellar": None, b"!scenes.walls!scene.w1": moved}
    )
    (pack / "000001.log").write_bytes(journal_of(records("scenes", scene(_id="deleted long ago"))))
    (pack / "CURRENT").write_bytes(b"MANIFEST-000001\r\n")
    assert [it["walls"] for it in read_scenes(pack, [])] == [[json.loads(moved)]]


@pytest.mark.parametrize("padding", [0, 5000], ids=["cut short", "followed by zeros"])
def test_a_write_that_foundry_has_not_finished_is_left_out(degree, tmp_path, padding):
    pack = write_pack(tmp_path / "pack", "scenes", [YARD])
    unfinished = journal_of(records("scenes", CELLAR) | {b"!scenes!scene": None})[:-3]
    (pack / "000002.log").write_bytes(unfinished + bytes(padding))
    assert (degree(pack), degree(pack, "cellar")) == ("half", "total")


def test_a_pack_that_foundry_tidies_during_the_read_is_read_again(degree, tmp_path, monkeypatch):
    pack = write_pack(tmp_path / "pack", recent=records("scenes", CELLAR))
    tidied = write_pack(tmp_path / "tidied", "scenes", [CELLAR])
    read_manifest = leveldb.manifest_in

    def tidy_after_reading(data):
        shutil.copytree(tidied, pack, dirs_exist_ok=True)
        return read_manifest(data)

    monkeypatch.setattr(leveldb, "manifest_in", tidy_after_reading)
    assert degree(pack, "cellar") == "total"


@pytest.mark.parametrize("name", ["000010.ldb", "000002.log", "MANIFEST-000001", "CURRENT"])
def test_damage_is_named_and_never_read_as_a_scene_with_fewer_walls(refusal, tmp_path, name):
    pack = write_pack(tmp_path / "maps", "scenes", [YARD], records("scenes", YARD))
    damaged = bytearray((pack / name).read_bytes())
    damaged[10] ^= 1
    (pack / name).write_bytes(damaged)
    assert "the pack maps is damaged" in refusal(pack)


def test_a_damaged_source_or_pack_of_actors_costs_a_warning(run, tmp_path):
    (sources(tmp_path / "module") / "src" / "broken.yml").write_text("name: [\nx: }")
    (world(tmp_path) / "data" / "actors" / "000010.ldb").unlink()
    for folder, warning in {
        "module": "broken.yml is skipped: it is not valid YAML at line 2",
        "home": "actors",
    }.items():
        status, _, err = run("check", tmp_path / folder, "--scene", "Yard", "--all")
        assert (status, warning in err) == (0, True)


@pytest.mark.parametrize("name", ["No", "2024-05-01", "on"])
def test_yaml_leaves_names_as_they_were_written(saved, name):
    text = yaml.safe_dump(CELLAR | {"name": "NAME"}).replace("NAME", name)
    assert read_scenes(saved(text.encode("utf-16"), "cellar.YAML"), [])[0]["name"] == name


LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
)
WRONG_FILES = {
    "Dungeondraft's own project file": ("a.dungeondraft_map", {"header": {"creation_build": "1.1"}, "world": {}}),
    "a package's manifest": ("system.json", {"id": "dnd5e", "grid": {"distance": 5}, "compatibility": {}}),
    "a pack of Dungeondraft's assets": ("Trees.dungeondraft_pack", b"GDPC" + bytes(99)),
    "one file of a LevelDB pack": ("CURRENT", b"MANIFEST-000004\n"),
    "far more parts than any scene": ("laughs.yml", LAUGHS.encode()),
    "nested too deeply": ("deep.yml", b"- " * 100_000),
    "not valid YAML at line 1": ("code.yml", b"walls: !!python/name:os.getcwd ''"),
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_file_is_named_for_what_it_is(refusal, saved, cause):
    name, content = WRONG_FILES[cause]
    assert cause in refusal(saved(content, name))


def test_a_wrong_folder_is_named_for_what_it_is(refusal, tmp_path):
    assert "Dice has no scenes" in refusal(write_package(tmp_path / "Data" / "modules" / "dice", "module"))
    assert "Foundry's whole data folder" in refusal(tmp_path)
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "inn.dd2vtt").write_text("{}")
    assert "Universal VTT files, such as inn.dd2vtt" in refusal(tmp_path / "maps")


@pytest.mark.parametrize(
    ("method", "size", "cause"),
    [(zipfile.ZIP_DEFLATED, 40 * 2**20, "something enormous"), (zipfile.ZIP_BZIP2, 10, "unusual compression")],
)
def test_a_zip_that_could_fill_the_memory_is_refused_by_its_index(refusal, tmp_path, method, size, cause):
    with zipfile.ZipFile(tmp_path / "maps.zip", "w", method) as archive:
        archive.writestr("scene.json", bytes(size))
    assert cause in refusal(tmp_path / "maps.zip")


@pytest.mark.parametrize("wrap", [lambda it: it, zipped], ids=["folder", "zip"])
def test_a_drawing_has_the_modules_own_picture(run, tmp_path, wrap):
    pictured = scene(width=1200, height=800, padding=0, background={"src": "modules/maps/my%20yard.png"})
    root = write_package(tmp_path / "maps", "module", packs=PACKS)
    write_pack(root / "packs" / "maps", "scenes", [pictured])
    Image.new("RGB", (12, 8), "#00ff00").save(root / "my yard.png")
    status, _, err = run("check", wrap(root), "--from", "A", "--to", "T", "-o", tmp_path / "out.png")
    colours = Image.open(tmp_path / "out.png").convert("RGB").getcolors(2**24)
    green = sum(count for count, (red, green, _) in colours if green > red + 80)
    assert (status, err, green > sum(count for count, _ in colours) / 5) == (0, "", True)
    # A search gets as far as asking for the model, which it does only once it has a picture.
    status, _, err = run("find", wrap(root), "--weights", tmp_path)
    assert (status, "model.safetensors" in err) == (2, True)


def test_a_scene_and_its_picture_are_found_in_a_zip_from_a_mac(run, tmp_path):
    pictured = scene(name=normalize("NFD", "Łąka"), width=1200, height=800, background={"src": "modules/maps/łąka.png"})
    root = write_package(tmp_path / "maps", "module", packs=PACKS)
    write_pack(root / "packs" / "maps", "scenes", [pictured])
    Image.new("RGB", (12, 8)).save(root / normalize("NFD", "łąka.png"))
    options = "--scene", "Łąka", "--from", "A", "--to", "T", "-o", tmp_path / "out.svg"
    status, _, err = run("check", zipped(root), *options)
    assert (status, err, "<image" in (tmp_path / "out.svg").read_text("utf-8")) == (0, "", True)


@pytest.mark.parametrize(
    ("name", "scenes", "walls"), [("orbs-bad-maps", 32, 463), ("mapdoctor", 26, 3530), ("inn-sources", 7, None)]
)
def test_published_packs_open_whole(shared, name, scenes, walls):
    folder, warnings = shared / "packs" / name, []
    walls = walls or sum(len(json.loads(file.read_bytes())["walls"]) for file in folder.glob("*.json"))
    found = read_scenes(folder, warnings)
    assert (len(found), sum(len(it["walls"]) for it in found), warnings) == (scenes, walls, [])
