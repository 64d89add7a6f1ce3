/** Moving tokens and opening doors on the map, by pointer and by keyboard. */

import { svg } from "../dom.mjs";
import { ARROWS } from "../map/old-viewport.mjs";
import { t } from "../portable/words.mjs";

/** @import {FightPanel} from "./fight-panel.mjs" */
/** @import {DrawnToken} from "../protocol.mjs" */
/** @import {Handles, SceneMap} from "../map/scene-map.mjs" */

/**
 * @param {FightPanel} fight
 * @param {() => SceneMap} map
 * @returns {Handles}
 */
export function handlesFor(fight, map) {
  return {
    token(element, token) {
      const { space } = map().drawing;
      /** @type {(dx: number, dy: number) => unknown} */
      const move = (dx, dy) =>
        fight.place({ id: token.id, x: token.x + token.anchor[0] + dx, y: token.y + token.anchor[1] + dy });
      element.setAttribute("role", "button");
      element.setAttribute("tabindex", "0");
      element.addEventListener("pointerdown", event => drag(fight, map(), token, event));
      element.addEventListener("keydown", event => {
        const arrow = ARROWS[event.key];
        if (arrow) move(arrow[0] * space, arrow[1] * space);
        else if (isPress(event)) fight.pick(token.id, event.shiftKey);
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
          click: () => fight.toggle(id),
          keydown: event => isPress(event) && (event.preventDefault(), fight.toggle(id)),
        },
        svg("title", {}, label),
      );
    },
  };
}

/**
 * Follows a pointer that has taken hold of a token. If it is let go where it began, that is a click.
 * @param {FightPanel} fight
 * @param {SceneMap} map
 * @param {DrawnToken} token
 * @param {PointerEvent} start
 */
function drag(fight, map, { id, x, y, anchor }, start) {
  /** @type {(dx: number, dy: number) => {id: string, x: number, y: number}} */
  const placement = (dx, dy) => ({ id, x: x + anchor[0] + dx, y: y + anchor[1] + dy });
  let hasLeft = false;
  map.viewport.follow(
    start,
    (dx, dy) => {
      hasLeft ||= Math.hypot(dx, dy) >= map.drawing.space / 8;
      if (!hasLeft) return;
      map.hold({ id, x: x + dx, y: y + dy });
      fight.carry(placement(dx, dy));
    },
    (dx, dy) => {
      map.hold();
      return hasLeft ? fight.place(placement(dx, dy)) : fight.pick(id, start.shiftKey);
    },
  );
}

/** @param {KeyboardEvent} event */
function isPress({ key }) {
  return key === "Enter" || key === " ";
}
