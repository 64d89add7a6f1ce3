from hypothesis import HealthCheck, settings

# The same examples are tried on every run, and no test depends on the clock.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
