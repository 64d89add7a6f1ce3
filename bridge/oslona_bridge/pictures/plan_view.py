"""A part of a map seen from above, on a sheet."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from PIL import Image

from oslona_bridge.engine.accounts import Decider, length_words
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.tokens import SIDES
from oslona_bridge.pictures.drawing import Drawing, DrawnSolid
from oslona_bridge.pictures.sheet import SMOOTHING, Sheet, text_width
from oslona_bridge.text.catalogue import say
from oslona_bridge.text.palette import DECIDING, FAINT, INK, LANDSCAPE_COLOURS, OBSTACLE_COLOURS, PAPER, SIDE_COLOURS
from oslona_rules.geometry.plane import Bounds, Point, box, clip, placed

MOST_GRID_SPACES = 6_000
BACKDROP_OPACITY = 0.7


@dataclass
class PlanView:
    sheet: Sheet
    drawing: Drawing
    bounds: Bounds
    """The part of the map that is shown, in canvas pixels."""
    scale: float

    def at(self, x: float, y: float) -> Point:
        return (x - self.bounds.left) * self.scale, (y - self.bounds.top) * self.scale

    def ring(self, points: Iterable[Point], x: float = 0, y: float = 0) -> list[Point]:
        return [self.at(*point) for point in placed(points, x, y)]

    def backdrop(self, picture: MapPicture) -> None:
        """Lays the part of the map's picture that is in view under everything, a little paled so that lines show."""
        left, top, right, bottom = picture.bounds
        shown = Bounds(
            *map(max, (left, top), (self.bounds.left, self.bounds.top)),
            *map(min, (right, bottom), (self.bounds.right, self.bounds.bottom)),
        )
        x0, y0, x1, y1 = (round(side * SMOOTHING) for side in (*self.at(*shown[:2]), *self.at(*shown[2:])))
        if x1 <= x0 or y1 <= y0:
            return
        image = picture.image
        xs = [(x - left) / (right - left) * image.width for x in (shown.left, shown.right)]
        ys = [(y - top) / (bottom - top) * image.height for y in (shown.top, shown.bottom)]
        part = image.resize((x1 - x0, y1 - y0), box=(xs[0], ys[0], xs[1], ys[1])).convert("RGBA")
        self.sheet.backdrop = Image.new("RGB", (x1, y1), PAPER)
        self.sheet.backdrop.paste(part, (x0, y0), part.getchannel("A").point(lambda it: it * BACKDROP_OPACITY))

    def grid(self, board: Board) -> None:
        left, top, right, bottom = self.bounds
        space, dimensions = self.drawing.space, board.dimensions
        if self.drawing.grid != "gridless" and (right - left) * (bottom - top) < MOST_GRID_SPACES * space**2:
            feet = *dimensions.to_feet(left - space, top - space), *dimensions.to_feet(right + space, bottom + space)
            for centre in dimensions.grid.centres(Bounds(*feet)):
                self.sheet.polygon(self.ring(self.drawing.cell, *dimensions.to_pixels(*centre)), None, f"{FAINT}90")

    def obstacles(self, faint: Collection[str], deciders: Sequence[Decider] = ()) -> set[str]:
        """Returns the kinds of wall that it drew, for a legend. Of a region, only the shape that decided is marked."""
        sheet, deciding = self.sheet, {it.id for it in deciders}
        solids = [it for it in self.drawing.solids if it.id not in faint]
        kinds: set[str] = {it.landscape for it in solids if it.landscape}
        # What decided may be only a part of a shape, as where it stands on uneven ground. All of them are marked then.
        places = {(it.id, it.at) for it in solids}
        named = {(it.id, it.at if (it.id, it.at) in places else None) for it in deciders}
        for solid in solids:
            self._solid(solid, is_deciding=(solid.id, solid.at) in named or (solid.id, None) in named)
        edges = self.bounds.planes()
        for wall in sorted(self.drawing.walls, key=lambda it: (it.id not in faint, it.id not in deciding)):
            ax, ay, bx, by = wall.c
            if not (part := clip(ax, ay, bx, by, edges)) or (wall.kind == "object" and wall.highest_degree == "none"):
                continue
            start, end = (self.at(ax + (bx - ax) * t, ay + (by - ay) * t) for t in part)
            if wall.id in deciding:
                sheet.line(start, end, DECIDING, 11)
            if wall.id in faint:
                sheet.line(start, end, FAINT, 1.5)
            else:
                kind = wall.kind if wall.kind in OBSTACLE_COLOURS else "tagged"
                kinds.add(kind)
                sheet.line(start, end, OBSTACLE_COLOURS[kind], 1 if wall.open else 3)
        return kinds

    def _solid(self, solid: DrawnSolid, *, is_deciding: bool) -> None:
        colour = LANDSCAPE_COLOURS[solid.landscape] if solid.landscape else OBSTACLE_COLOURS["tagged"]
        fill = None if solid.kind in ("floor", "ground") else colour + ("24" if solid.landscape else "40")
        for ring in solid.rings:
            if is_deciding:
                self.sheet.polygon(self.ring(ring), None, DECIDING, 9)
            self.sheet.polygon(self.ring(ring), fill, colour, 3 if solid.kind == "ground" else 1.5)
        if label := solid.label:
            words = " \N{RIGHTWARDS ARROW} ".join(map(length_words, label.heights))
            self.sheet.text(self.at(*label.at), words, 13, colour, centred=True, halo=True)

    def tokens(self, faint: Collection[str], named: Collection[str], deciding: Collection[str] = ()) -> None:
        for token in sorted(self.drawing.tokens, key=lambda it: it.id in named):
            ring, chosen = self.ring(token.outline, token.x, token.y), token.id in named
            if token.id in deciding:
                self.sheet.polygon(ring, None, DECIDING, 9)
            if chosen or (token.active and token.id not in faint):
                self.sheet.polygon(ring, f"{SIDE_COLOURS[SIDES[token.side]]}c0", INK, 2.5 if chosen else 1)
            else:
                self.sheet.polygon(ring, None, FAINT, 1.5)

    def names(self, named: Collection[str]) -> None:
        for token in self.drawing.tokens:
            if token.id in named:
                label = (token.name or token.id)[:24] + (f" ({token.elevation:+g})" if token.elevation else "")
                x, y = self.at(token.x, token.y + max(y for _, y in token.outline))
                self.sheet.text((x, y + 11), label, 14, INK, centred=True, halo=True)

    def clear_below(self) -> float:
        """Wipes what spilled under the map, and returns the height at which the map ends."""
        _, y = self.at(0, self.bounds.bottom)
        self.sheet.polygon(box(-2, y, self.sheet.width + 2, self.sheet.height + 2), PAPER, FAINT)
        return y

    def wall_legend(self, kinds: Collection[str], y: float) -> None:
        x = 16.0
        for kind, colour in (OBSTACLE_COLOURS | LANDSCAPE_COLOURS).items():
            if kind in kinds:
                label = say(f"kind.{kind}")
                self.sheet.line((x, y), (x + 22, y), colour, 3)
                self.sheet.text((x + 28, y), label, 12, INK)
                x += 40 + text_width(label, 12)
