/** The parts of the Set-up tab that show the browsers that ask to be paired, and those that have been allowed. */

import { folded, hint, section } from "../controls.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { redraw } from "../redraw.mjs";

/** @import {AllowedBrowser, SetupState, WaitingRequest} from "../protocol.mjs" */

/** A website could time its request to land under a click that was meant for another, so each change is waited out. */
const SETTLING_MS = 700;

/** The ids of the requests that are shown, and whether they have stood still for long enough to be allowed. */
let shown = { ids: "", hasSettled: false };

/** @param {WaitingRequest[]} requests */
export function requestsView(requests) {
  const ids = String(requests.map(({ id }) => id));
  if (ids !== shown.ids) {
    const changed = (shown = { ids, hasSettled: /** @type {boolean} */ (false) });
    setTimeout(() => {
      changed.hasSettled = true;
      redraw();
    }, SETTLING_MS);
  }
  return html("div", { class: "requests", "aria-live": "polite" }, requests.map(requestCard));
}

/** @param {WaitingRequest} request */
function requestCard({ id, code, origin, game }) {
  // The origin is the one thing here that a website cannot choose, so it is set in bold.
  const [before, after] = t("setup.asks", { origin: "\n" }).split("\n");
  const allow = { class: "primary", value: "allow", disabled: !shown.hasSettled };
  const answers = [
    button(t("setup.allow"), () => link.call("setup.allow", { id }), allow),
    button(t("setup.deny"), () => link.call("setup.deny", { id }), { value: "deny" }),
  ];
  const lines = [
    html("p", {}, before, html("strong", {}, origin), after),
    game && html("p", { class: "claim" }, t("setup.claims", { game })),
    html("small", {}, t("setup.compare")),
    html("div", { class: "row" }, answers),
  ];
  const card = { class: "request", "data-key": id, "data-request": code };
  return html("div", card, html("strong", { class: "digits" }, code), html("div", { class: "lines" }, lines));
}

/** @param {SetupState} state */
export function browsersView({ allowed, code, address }) {
  const byCode = [
    hint(t("setup.by_code_hint")),
    html("p", {}, `${t("setup.code")}: `, html("code", { id: "setup-code" }, code)),
    html("p", {}, `${t("setup.address")}: `, html("code", {}, address)),
  ];
  const list = allowed.length ? html("ul", { class: "steps" }, allowed.map(allowedRow)) : hint(t("setup.no_browsers"));
  return section(t("setup.browsers"), list, folded(t("setup.by_code"), byCode));
}

/** @param {AllowedBrowser} browser */
function allowedRow({ id, origin, game, time, is_connected: isConnected }) {
  const when = new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const facts = [t("setup.allowed", { time: when }), game && t("setup.claimed", { game })].filter(Boolean).join("; ");
  const mark = isConnected && html("span", { class: "mark good" }, t("setup.connected"));
  const revoke = button(t("setup.revoke"), () => link.call("setup.revoke", { id }), { class: "danger" });
  return html(
    "li",
    { "data-key": id, "data-allowed": origin },
    html("div", {}, origin, mark, html("small", {}, facts)),
    revoke,
  );
}
