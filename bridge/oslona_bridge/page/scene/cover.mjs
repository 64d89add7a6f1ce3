/** The Scene tab's Cover mode. */

import { html } from "../portable/views.mjs";
import { setMode } from "./open-scene.mjs";
import { pictureArrival } from "./storeys.mjs";

export const takeKey = () => undefined;
export const panel = () => html("section");
/** @type {(shown: {isEditing: boolean, deciding: Set<string>}) => null} */
export const layer = () => null;
export const pointer = () => ({});

export async function find() {
  setMode("cover");
  await pictureArrival();
}
