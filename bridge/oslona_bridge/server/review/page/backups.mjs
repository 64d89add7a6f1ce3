/** Backing up and restoring. */

import { html } from "./dom.mjs";

export class Backups {
  element = html("section", { class: "backups" });
}
