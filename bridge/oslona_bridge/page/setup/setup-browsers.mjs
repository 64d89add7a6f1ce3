/** The parts of the Set-up tab that show the browsers that ask to be paired, and those that have been allowed. */

import { button, fill, html } from "../dom.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";

/** @import {AllowedBrowser, SetupState, WaitingRequest} from "../protocol.mjs" */

const SETTLING_MS = 700;

export class Requests {
  element = html("div", { class: "requests", "aria-live": "polite" });
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  #settling = 0;

  get count() {
    return this.#cards.size;
  }

  /** @param {WaitingRequest[]} requests */
  show(requests) {
    const ids = requests.map(({ id }) => id);
    if (String(ids) === String([...this.#cards.keys()])) return;
    for (const [id, card] of this.#cards) {
      if (ids.includes(id)) continue;
      card.remove();
      this.#cards.delete(id);
    }
    for (const request of requests.filter(({ id }) => !this.#cards.has(id))) {
      this.#cards.set(request.id, this.element.appendChild(requestCard(request)));
    }
    // A website could time its request to land under a click that was meant for another one.
    this.#enableAllowing(false);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#enableAllowing(true), SETTLING_MS);
  }

  /** @param {boolean} isEnabled */
  #enableAllowing(isEnabled) {
    for (const allow of this.element.querySelectorAll("button[value=allow]"))
      allow.toggleAttribute("disabled", !isEnabled);
  }
}

/** @param {WaitingRequest} request */
function requestCard({ id, code, origin, game }) {
  // The origin is the one thing here that a website cannot choose, so it is set in bold.
  const [before, after] = t("setup.asks", { origin: "\n" }).split("\n");
  return html(
    "div",
    { class: "request", "data-request": code },
    html("strong", { class: "digits" }, code),
    html(
      "div",
      { class: "lines" },
      html("p", {}, before, html("strong", {}, origin), after),
      game && html("p", { class: "claim" }, t("setup.claims", { game })),
      html("small", {}, t("setup.compare")),
      html(
        "div",
        { class: "row" },
        button(t("setup.allow"), () => link.call("setup.allow", { id }), { class: "primary", value: "allow" }),
        button(t("setup.deny"), () => link.call("setup.deny", { id }), { value: "deny" }),
      ),
    ),
  );
}

export class Browsers {
  #list = html("div", {});
  #code = html("code", { id: "setup-code" });
  #address = html("code", {});

  element = html(
    "section",
    {},
    html("h2", {}, t("setup.browsers")),
    this.#list,
    html(
      "details",
      {},
      html("summary", {}, t("setup.by_code")),
      html("p", { class: "hint" }, t("setup.by_code_hint")),
      html("p", {}, `${t("setup.code")}: `, this.#code),
      html("p", {}, `${t("setup.address")}: `, this.#address),
    ),
  );

  /** @param {SetupState} state */
  show({ allowed, code, address }) {
    const none = html("p", { class: "hint" }, t("setup.no_browsers"));
    fill(this.#list, allowed.length ? html("ul", { class: "steps" }, ...allowed.map(allowedRow)) : none);
    if (this.#code.textContent !== code) fill(this.#code, code);
    if (this.#address.textContent !== address) fill(this.#address, address);
  }
}

/** @param {AllowedBrowser} browser */
function allowedRow({ id, origin, game, time, is_connected: isConnected }) {
  const when = new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const facts = [t("setup.allowed", { time: when }), game && t("setup.claimed", { game })].filter(Boolean).join("; ");
  return html(
    "li",
    { "data-allowed": origin },
    html(
      "div",
      {},
      origin,
      isConnected && html("span", { class: "mark good" }, t("setup.connected")),
      html("small", {}, facts),
    ),
    button(t("setup.revoke"), () => link.call("setup.revoke", { id }), { class: "danger", "data-key": id }),
  );
}
