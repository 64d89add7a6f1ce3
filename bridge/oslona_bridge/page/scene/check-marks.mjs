/** The places of a finding, on the map. No mark covers what it points to. */

import { fill, svg } from "../dom.mjs";

/** @import {SceneMap} from "../map/scene-map.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */
/** @import {CheckedPlace} from "../protocol.mjs" */

/** The radius of the ring round a gap or a token, in spaces. */
const RING = 0.7;

/**
 * A run of walls gets a glow beneath it, and anything smaller than a space an empty ring round it.
 * @param {SceneMap} map
 * @param {CheckedPlace[]} places
 * @param {CheckedPlace | undefined} chosen
 */
export function drawPlaces(map, places, chosen) {
  const { space } = map.drawing;
  const small = places.filter(place => isSmall(map, place));
  const state = (/** @type {CheckedPlace} */ place) => (place === chosen ? " chosen" : "");
  const glows = places
    .filter(place => !small.includes(place))
    .map(place =>
      svg("path", {
        class: `found-run${state(place)}`,
        d: place.lines.map(c => `M${c[0]} ${c[1]}L${c[2]} ${c[3]}`).join(""),
      }),
    );
  fill(map.under, ...glows);
  fill(
    map.over,
    ...small.map(place =>
      svg("circle", { class: `found-ring${state(place)}`, cx: place.x, cy: place.y, r: RING * space }),
    ),
  );
}

/**
 * Whether a place is a token, a gap, or walls that are together shorter than a space.
 * @param {SceneMap} map
 * @param {CheckedPlace} place
 */
export function isSmall(map, { lines }) {
  return lines.reduce((sum, [ax, ay, bx, by]) => sum + Math.hypot(bx - ax, by - ay), 0) < map.drawing.space;
}

/**
 * @param {CheckedPlace} place
 * @returns {Point[]}
 */
export function endsOf({ lines }) {
  return lines.flatMap(
    ([ax, ay, bx, by]) =>
      /** @type {Point[]} */ ([
        [ax, ay],
        [bx, by],
      ]),
  );
}
