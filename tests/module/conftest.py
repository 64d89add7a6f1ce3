"""Tables for each version of dnd5e and of Foundry that the test host stands in for."""

import pytest


@pytest.fixture(params=[5, 6], ids=["dnd5e5", "dnd5e6"])
def play(seat, request):
    """Like `seat`, for each shape of dnd5e."""
    return lambda *scenes, **options: seat(*scenes, dnd5e=request.param, **options)


@pytest.fixture(params=[(5, 13), (5, 14), (6, 14)], ids=["dnd5e5", "dnd5e5-foundry14", "dnd5e6"])
def play_everywhere(seat, request):
    """Like `play`, and for dnd5e 5.3 on Foundry 14 too, where an area is placed as a template and kept as a region."""
    dnd5e, foundry = request.param
    return lambda *scenes, **options: seat(*scenes, dnd5e=dnd5e, foundry=foundry, **options)
