"""A scene on which maps and plans are still under way when a test has finished with them."""

from tests.support.layouts import scene, token


def endless_scene():
    """A and T stand in a corner of the largest map that is allowed, among a crowd that every shot must pass."""
    crowd = [token(f"c{column}-{row}", 2 + 4 * column, 2 + 4 * row) for column in range(40) for row in range(40)]
    return scene(*crowd, width=19_000, height=19_000, padding=0)
