import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support.layouts import ruling

# The same examples are tried on every run, and no test depends on the clock.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the numbers that it finds in imported modules, so earlier tests would change its examples.
providers.is_local_module_file = lambda _path: False


@pytest.fixture
def by_both():
    """Gives the degree of A's shot at T, on which the two methods must agree."""

    def degree(source):
        by_body, by_corners = (ruling(source, settings={"method": it}).degree for it in ("body", "corners"))
        assert by_body == by_corners
        return by_body

    return degree
