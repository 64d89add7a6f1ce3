/** The Scene tab, in the form that the frame asks of a tab. */

import { goTo } from "./address.mjs";
import { link } from "./link.mjs";
import { Bench } from "./scene/bench.mjs";

const bench = new Bench(decision => goTo({ decision }));

export function view() {
  if (!bench.element.isConnected && link.isOpen) bench.sources.refresh();
  return bench.element;
}

export const openDecision = (/** @type {string} */ id) => bench.sources.open({ source: "decision", id });
export const openFiles = (/** @type {File[]} */ files) => bench.sources.openFiles(files);
export const takeKey = (/** @type {KeyboardEvent} */ event) => bench.takeKey(event);
export const hasUnsavedWork = () => bench.hasUnsavedWork;

for (const news of ["logged", "replaced"]) link.on(news, () => bench.showLatest());
link.on("closed", () => bench.close());
link.on("open", ({ demo }) => {
  bench.sources.demo = demo;
  return Promise.all([bench.element.isConnected && bench.sources.refresh(), bench.resume()]);
});
