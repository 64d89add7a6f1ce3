"""A sheet of polygons, lines and text that can be saved as SVG, PNG, JPEG or WebP."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from oslona_bridge.pictures.drawing import preview_of
from oslona_bridge.storage.whole_files import written_output
from oslona_bridge.text.palette import PAPER
from oslona_bridge.text.printable import printable
from oslona_rules.geometry.plane import Point

SUFFIXES = (".png", ".svg", ".jpg", ".jpeg", ".webp")
SMOOTHING = 2
_FONTS = ("segoeui.ttf", "DejaVuSans.ttf", "Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf")
"""Pillow's own font has no Polish letters, so the system's come first."""


@dataclass(frozen=True, slots=True)
class _Path:
    points: Sequence[Point]
    fill: str | None
    stroke: str | None
    width: float
    closed: bool


@dataclass(frozen=True, slots=True)
class _Text:
    at: Point
    text: str
    size: float
    colour: str
    centred: bool
    halo: bool


@dataclass
class Sheet:
    width: int
    height: int
    backdrop: Image.Image | None = None
    """It lies under everything, from the top left, and has SMOOTHING pixels for each of the sheet's."""
    _marks: list[_Path | _Text] = field(default_factory=list)

    def polygon(self, points: Sequence[Point], fill: str | None, stroke: str | None = None, width: float = 1) -> None:
        self._marks.append(_Path(points, fill, stroke, width, closed=True))

    def line(self, start: Point, end: Point, stroke: str, width: float) -> None:
        self._marks.append(_Path((start, end), None, stroke, width, closed=False))

    def text(
        self, at: Point, text: str, size: float, colour: str, *, centred: bool = False, halo: bool = False
    ) -> None:
        """`at` is the middle of the line's height."""
        self._marks.append(_Text(at, printable(text), size, colour, centred, halo))

    def save(self, path: Path) -> None:
        if path.suffix.lower() == ".svg":
            with written_output(path) as file:
                file.write_text(self._svg(), "utf-8")
        else:
            save_picture(self._raster(), path, optimize=True)

    def _svg(self) -> str:
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" width="{self.width}"'
            f' font-family="sans-serif" stroke-linejoin="round"><rect width="100%" height="100%" fill="{PAPER}"/>'
        ]
        if self.backdrop:
            width, height = (side / SMOOTHING for side in self.backdrop.size)
            preview = preview_of(self.backdrop)
            address = f"data:{preview.media_type};base64,{b64encode(preview.data).decode()}"
            parts.append(f'<image width="{width:g}" height="{height:g}" href="{address}"/>')
        for mark in self._marks:
            if isinstance(mark, _Path):
                points = " ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points)
                parts.append(
                    f'<{"polygon" if mark.closed else "polyline"} points="{points}" fill="{mark.fill or "none"}"'
                    f' stroke="{mark.stroke or "none"}" stroke-width="{mark.width:g}"/>'
                )
            else:
                halo = f' stroke="{PAPER}" stroke-width="4" paint-order="stroke"' if mark.halo else ""
                parts.append(
                    f'<text x="{mark.at[0]:.1f}" y="{mark.at[1]:.1f}" font-size="{mark.size:g}" fill="{mark.colour}"'
                    f'{halo} text-anchor="{"middle" if mark.centred else "start"}" dominant-baseline="central">'
                    f"{escape(mark.text)}</text>"
                )
        return "\n".join([*parts, "</svg>\n"])

    def _raster(self) -> Image.Image:
        image = Image.new("RGB", (self.width * SMOOTHING, self.height * SMOOTHING), PAPER)
        if self.backdrop:
            image.paste(self.backdrop)
        pen = ImageDraw.Draw(image, "RGBA")
        for mark in self._marks:
            if isinstance(mark, _Path):
                points = [(x * SMOOTHING, y * SMOOTHING) for x, y in mark.points]
                if mark.fill:
                    pen.polygon(points, fill=mark.fill)
                if mark.stroke:
                    width = max(1, round(mark.width * SMOOTHING))
                    pen.line(points + points[:2] if mark.closed else points, mark.stroke, width, "curve")
            else:
                pen.text(
                    (mark.at[0] * SMOOTHING, mark.at[1] * SMOOTHING),
                    mark.text,
                    mark.colour,
                    _font(round(mark.size * SMOOTHING)),
                    anchor="mm" if mark.centred else "lm",
                    stroke_width=2 * SMOOTHING if mark.halo else 0,
                    stroke_fill=PAPER,
                )
        return image.reduce(SMOOTHING)


def save_picture(image: Image.Image, path: Path, *, optimize: bool = False) -> None:
    """Writes a command's output in the format that the name's ending stands for."""
    with written_output(path) as file, file.open("wb") as stream:
        image.save(stream, Image.registered_extensions()[path.suffix.lower()], optimize=optimize)


def text_width(text: str, size: int) -> float:
    return _font(size).getlength(text)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
