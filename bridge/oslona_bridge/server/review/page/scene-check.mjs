/** The scene check, and its cures. */

import { html } from "./dom.mjs";

export class SceneCheck {
  element = html("section", { class: "scene-check" });
}
