/** A small light under the list of players. */

import { connection } from "../client/connection.mjs";
import { presence } from "../client/presence.mjs";
import { t } from "../portable/words.mjs";
import { element } from "./dom.mjs";
import { showPairing } from "./pairing.mjs";

/** @returns {"connected" | "connecting" | "off"} */
export function status() {
  if (presence.server) return "connected";
  return connection.failure ? "off" : "connecting";
}

export function drawIndicator() {
  const state = status();
  const light = element(
    "button",
    {
      type: "button",
      id: "oslona-indicator",
      "data-state": state,
      disabled: !game.user.isGM,
      click: () => showPairing(),
    },
    `Oslona: ${t(`Status.${state}`)}`,
  );
  document.getElementById(light.id)?.remove();
  (document.getElementById("players") ?? document.body).append(light);
}
