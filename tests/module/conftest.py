import pytest

from tests.host.server import NO_PIXI, PIXI, Host
from tests.module.table import Browsers, Table
from tests.support.running import Bridge


@pytest.fixture(scope="session")
def host():
    if not PIXI.is_dir():
        pytest.skip(NO_PIXI)
    with Host() as running:
        yield running


@pytest.fixture(scope="session")
def browsers(browser):
    profiles = Browsers(browser)
    yield profiles
    for profile in profiles.profiles.values():
        profile.close()


@pytest.fixture(scope="session")
def common_bridge(tmp_path_factory):
    with Bridge(tmp_path_factory.mktemp("bridge")) as running:
        yield running


@pytest.fixture
def seat(host, browsers, common_bridge):
    """Sets a table. Any error in any of its tabs fails the test."""
    tables = []

    def set_table(*scenes, dnd5e=5, bridge=common_bridge, host=host, **options):
        tables.append(Table(host, browsers, bridge, dnd5e, scenes, **options))
        return tables[-1]

    yield set_table
    errors = [error for table in tables for error in table.errors]
    for table in tables:
        table.close()
    assert errors == []


@pytest.fixture(params=[5, 6], ids=["dnd5e5", "dnd5e6"])
def play(seat, request):
    """Like `seat`, for each shape of dnd5e."""
    return lambda *scenes, **options: seat(*scenes, dnd5e=request.param, **options)


@pytest.fixture(params=[(5, 13), (5, 14), (6, 14)], ids=["dnd5e5", "dnd5e5-foundry14", "dnd5e6"])
def play_everywhere(seat, request):
    """Like `play`, and for dnd5e 5.3 on Foundry 14 too, where an area is placed as a template and kept as a region."""
    dnd5e, foundry = request.param
    return lambda *scenes, **options: seat(*scenes, dnd5e=dnd5e, foundry=foundry, **options)
