"""The half-dark shield that stands for Oslona. The review page's icon.svg has the same shape."""

from PIL import Image, ImageDraw

_DARK, _LIGHT = "#22252b", "#8fbbdd"
_UNITS = 32
"""The shape is given on a square of this side."""
_PIXELS_PER_UNIT = 32
_LEFT_EDGE = [(16, 2), (4, 6), (4, 16), (4.9, 20.8), (7.5, 24.8), (11.3, 27.9), (16, 30)]


def shield(side: int) -> Image.Image:
    """Returns the shield on a clear square. It is drawn large and then shrunk, which smooths its edges."""
    picture = Image.new("RGBA", (_UNITS * _PIXELS_PER_UNIT,) * 2)
    left = [(x * _PIXELS_PER_UNIT, y * _PIXELS_PER_UNIT) for x, y in _LEFT_EDGE]
    right = [(picture.width - x, y) for x, y in reversed(left)]
    pen = ImageDraw.Draw(picture)
    pen.polygon(left, _DARK)
    pen.polygon(right, _LIGHT)
    # A taskbar may be dark or light, so the rim has both colours. It runs past its start, to round that corner too.
    rim = [*left, *right[1:], left[1]]
    pen.line(rim, _LIGHT, 4 * _PIXELS_PER_UNIT, joint="curve")
    pen.line(rim, _DARK, 3 * _PIXELS_PER_UNIT // 2, joint="curve")
    return picture.resize((side, side), Image.Resampling.LANCZOS)
