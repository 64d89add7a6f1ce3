"""The shadows of round creatures, which are upright cylinders."""

from math import asin, atan2, hypot, pi, sqrt, tan

from oslona_rules.geometry.plane import EPSILON
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.screens import Cylinder
from oslona_rules.sight.shadows.shadow import SCALE_AT_THE_EYE, SLIVER, Eye, Shadow, bands_of


def cylinder_shadows(panel: Panel, eye: Eye, cylinders: list[Cylinder]) -> list[Shadow]:
    shadows = []
    for cylinder in cylinders:
        ahead, aside, radius = cylinder.ahead - eye.ahead, cylinder.aside - eye.aside, cylinder.radius
        if cylinder.heights is not None or not radius + EPSILON < ahead < eye.depth - radius:
            if ahead > -radius:
                shadows += _in_general(panel, eye, cylinder)
            continue
        # It stands wholly between, and is tall enough, so only its two tangents matter. A line of slope m from the eye
        # touches the circle when (aside - m * ahead)^2 = radius^2 * (1 + m^2), a quadratic whose roots are
        #     m = (ahead * aside +- radius * sqrt(ahead^2 + aside^2 - radius^2)) / (ahead^2 - radius^2)
        spread = radius * sqrt(ahead * ahead + aside * aside - radius * radius)
        to_panel = eye.depth / (ahead * ahead - radius * radius)
        left, right = eye.aside + (ahead * aside - spread) * to_panel, eye.aside + (ahead * aside + spread) * to_panel
        if left < panel.right - SLIVER and right > panel.left + SLIVER:
            left, right = left if left > panel.left else panel.left, right if right < panel.right else panel.right
            shadows.append(Shadow(left, right, None, cylinder.token.highest_degree, cylinder.token, cylinder.ahead))
    return shadows


def _in_general(panel: Panel, eye: Eye, cylinder: Cylinder) -> list[Shadow]:
    """This also serves a cylinder that is low, or that reaches past the eye or the panel."""
    ahead, aside, radius = cylinder.ahead - eye.ahead, cylinder.aside - eye.aside, cylinder.radius
    left, right = panel.left, panel.right
    if (away := hypot(ahead, aside)) > radius:
        # The tangents leave the eye at asin(radius / away) to either side of the bearing of the centre.
        bearing, spread = atan2(aside, ahead), asin(radius / away)
        if abs(bearing) - spread >= pi / 2:
            return []
        if bearing - spread > -pi / 2:
            left = max(left, eye.aside + eye.depth * tan(bearing - spread))
        if bearing + spread < pi / 2:
            right = min(right, eye.aside + eye.depth * tan(bearing + spread))
        if right - left < SLIVER:
            return []

    # The top of a cylinder casts a curve. A level edge stands in for it, taken from the sight line through the middle
    # of the shadow. That line passes the centre at `miss`, so by Pythagoras it runs inside for `half_chord` each way.
    middle = (left + right) / 2 - eye.aside
    line_length = hypot(eye.depth, middle)
    to_centre = (ahead * eye.depth + aside * middle) / line_length
    miss = (aside * eye.depth - ahead * middle) / line_length
    half_chord = sqrt(max(0.0, radius * radius - miss * miss))
    if to_centre - half_chord >= line_length or to_centre + half_chord <= EPSILON:
        return []
    token = cylinder.token
    if cylinder.heights is None:
        return [Shadow(left, right, None, token.highest_degree, token, cylinder.ahead)]
    # A circle's mean chord is pi / 4 of its longest. The more of the circle's width shows, the more of that applies.
    width_showing = min(1.0, (right - left) * away / (2 * radius * line_length))
    half_chord *= 1 - (1 - pi / 4) * width_showing**2
    front = max(1.0, line_length / max(to_centre - half_chord, line_length / SCALE_AT_THE_EYE))
    back = max(1.0, line_length / max(to_centre + half_chord, line_length / SCALE_AT_THE_EYE))
    bands = bands_of(cylinder.heights, eye.height, panel, (front, front), (back, back))
    return [Shadow(left, right, band, token.highest_degree, token, cylinder.ahead) for band in bands]
