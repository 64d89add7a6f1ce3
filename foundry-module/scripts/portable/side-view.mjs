/** Paints a shot as it is seen from the side, on the canvas and on the page. The bridge has worked out every figure. */

import { INK, LINE_COLOURS, PAPER, SIDE_VIEW_COLOURS } from "./palette.mjs";
import { lengthWords } from "./terms.mjs";
import { html, svg } from "./views.mjs";
import { capitalised, t } from "./words.mjs";

/** @import { SideLabel, SideLine, SideView } from "./protocol.mjs" */

/** @param {SideView} view */
export function sideView({ width, height, figures, lines, labels }) {
  const caption = capitalised(t("picture.side_view"));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption },
    svg("rect", { width, height, fill: PAPER }),
    figures.map(({ look, corners }) =>
      svg("polygon", {
        "data-look": look,
        points: corners.join(" "),
        fill: SIDE_VIEW_COLOURS[look],
        stroke: INK,
        "stroke-width": 0.6,
      }),
    ),
    lines.map(lineView),
    labels.map(labelView),
  );
  return html("figure", { class: "oslona-side-view" }, picture, html("figcaption", {}, caption));
}

/** @param {SideLine} line  A blocked one is dashed too, for those who cannot tell the colours apart. */
function lineView({ ends, blocked }) {
  const stroke = blocked ? LINE_COLOURS.blocked : LINE_COLOURS.clear;
  return svg("polyline", { points: ends.join(" "), stroke, "stroke-dasharray": blocked && "3 2" });
}

/** @param {SideLabel} label */
function labelView(label) {
  const [x, y] = label.at;
  const halo = { stroke: PAPER, "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
  const place = { x, y, "text-anchor": "middle", "dominant-baseline": "central" };
  return svg("text", { ...place, ...halo, "font-size": 12, fill: INK }, lengthWords(label));
}
