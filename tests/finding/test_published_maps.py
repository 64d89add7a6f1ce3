"""Published maps with model-labelled outlines, which are not part of the project."""

import json

from shapely import Polygon, affinity, union_all


def test_most_of_the_furniture_of_an_inn_that_the_heads_never_saw_is_found(shared, found):
    file = shared / "painted" / "inn-plan.dd2vtt"
    square = json.loads(file.read_bytes())["resolution"]["pixels_per_grid"]
    labels = json.loads(file.with_suffix(".labels.json").read_bytes())
    things = [affinity.scale(Polygon(it["outline"]), square, square, origin=(0, 0)) for it in labels["objects"]]
    proposals = [Polygon(it["outline"]) for it in found(file)]
    proposed, cover = union_all(proposals), union_all(things)
    assert sum((it & proposed).area > it.area / 2 for it in things) > 0.75 * len(things)
    assert sum((it & cover).area > it.area / 2 for it in proposals) > 0.6 * len(proposals)
