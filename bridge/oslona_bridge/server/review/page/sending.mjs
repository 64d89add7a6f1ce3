/** Taking a prepared scene to Foundry. */

import { html } from "./dom.mjs";

export class Sending {
  element = html("section", { class: "sending" });
}
