/** The part of the Set-up tab that starts Oslona with the computer, and stops one that has no window. */

import { hint, section } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { button, html } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";

/** @import {AutostartState} from "../protocol.mjs" */

/** What the system will start. It is null for a bridge that cannot start with the computer. */
export const autostart = new Loading(() => link.call("setup.autostart", {}), ["autostart"]);
/** @type {boolean | undefined} What the GM has just chosen, which the box shows until the system has been read again. */
let wanted;
let unanswered = 0;

export function startingView() {
  const state = autostart.read(null);
  if (!unanswered && (autostart.isCurrent || !state || !link.isOpen)) wanted = undefined;
  const stopper = button(t("setup.stop"), stop, { class: "danger", disabled: !link.isOpen });
  return section(t("setup.starting"), state && switchView(state), html("div", { class: "row" }, stopper));
}

/** @param {AutostartState} state */
function switchView({ starts, problem }) {
  const box = html("input", {
    id: "setup-autostart",
    type: "checkbox",
    checked: wanted ?? starts !== "nothing",
    disabled: !link.isOpen,
    change: ({ target }) => choose(target.checked),
  });
  const isAstray = starts === "other" || starts === "missing";
  return html(
    "div",
    { class: "lines starting", "aria-live": "polite" },
    html("label", {}, box, ` ${t("setup.autostart")}`),
    problem && html("p", { class: "problem" }, t("setup.autostart_problem", { cause: inWords(problem) })),
    isAstray && button(t("setup.autostart_this"), () => choose(true)),
    starts === "this" && hint(t("setup.autostart_hint")),
  );
}

/** @param {boolean} isOn */
async function choose(isOn) {
  wanted = isOn;
  unanswered += 1;
  try {
    await link.call("setup.set_autostart", { is_on: isOn });
  } finally {
    unanswered -= 1;
    autostart.outdate();
  }
}

function stop() {
  return confirm(t("setup.stop_sure")) && link.call("setup.stop", {});
}
