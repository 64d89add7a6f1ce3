/** Moving tokens and opening doors on the map, by pointer and by keyboard. */

import { svg } from "./dom.mjs";
import { t } from "./language.mjs";
import { ARROWS } from "./viewport.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Handles, SceneMap} from "./scene-map.mjs" */

/**
 * @param {Bench} bench
 * @param {() => SceneMap} map
 * @returns {Handles}
 */
export function handlesFor(bench, map) {
  return {
    token(element, token) {
      const { space } = map().drawing;
      /** @type {(dx: number, dy: number) => unknown} */
      const move = (dx, dy) => bench.place({ id: token.id, x: token.x + token.anchor[0] + dx, y: token.y + token.anchor[1] + dy });
      element.setAttribute("role", "button");
      element.setAttribute("tabindex", "0");
      element.addEventListener("pointerdown", event =>
        map().viewport.follow(
          event,
          (dx, dy) => element.setAttribute("transform", `translate(${token.x + dx} ${token.y + dy})`),
          (dx, dy) => (Math.hypot(dx, dy) < space / 8 ? bench.pick(token.id, event.shiftKey) : move(dx, dy)),
        ),
      );
      element.addEventListener("keydown", event => {
        const arrow = ARROWS[event.key];
        if (arrow) move(arrow[0] * space, arrow[1] * space);
        else if (isPress(event)) bench.pick(token.id, event.shiftKey);
        else return;
        event.preventDefault();
      });
    },

    door({ id, c, open }) {
      const label = t(open ? "map.door_open" : "map.door_closed");
      return svg(
        "circle",
        {
          class: `handle ${open ? "open" : ""}`,
          cx: (c[0] + c[2]) / 2,
          cy: (c[1] + c[3]) / 2,
          r: map().drawing.space / 5,
          role: "button",
          tabindex: 0,
          "aria-label": label,
          "data-key": id,
          click: () => bench.toggle(id),
          keydown: event => isPress(event) && (event.preventDefault(), bench.toggle(id)),
        },
        svg("title", {}, label),
      );
    },
  };
}

/** @param {KeyboardEvent} event */
function isPress({ key }) {
  return key === "Enter" || key === " ";
}
