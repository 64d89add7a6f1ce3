/**
 * Tells a GM, on the card of a Stealth roll in combat, which enemies leave the creature too little cover to hide.
 *
 * dnd5e's own hooks for a skill fire only in the roller's browser, so each GM's tab goes by the roll's message. It asks
 * for itself and keeps the answer, so that nothing of it reaches a player.
 */

import { request } from "../client/relay.mjs";
import { hidingCall } from "../cover/hiding.mjs";
import { rulesOn } from "../cover/questions.mjs";
import { redrawMessage, refreshOrigin, summariesIn } from "../dnd5e/cards.mjs";
import { isStealthRoll, speakerInCombat } from "../dnd5e/combat.mjs";
import { idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { degreeName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { report } from "../shared/guard.mjs";
import { element } from "./dom.mjs";

/** @import { Degree } from "../portable/terms.mjs" */

/**
 * How a creature stood at its roll.
 * @typedef {object} Verdict
 * @property {number} enemies  How many counted.
 * @property {Array<{name: string, hidden: boolean, cover: Degree}>} exposedTo  Those who left it too little.
 */

const VERSION = 1;
const MOST_VERDICTS = 100;

/** A whole band may roll at once, and the bridge takes only a few jobs at a time. */
let lastInLine = Promise.resolve();

/** @returns {Record<string, Verdict | null>} By the message's id. A roll that could not be checked has null. */
function verdicts() {
  const stored = /** @type {{version?: number, verdicts?: {}}} */ (game.settings.get("oslona", "stealth"));
  return (stored.version === VERSION && stored.verdicts) || {};
}

/** @param {ChatMessage} message */
export function onStealthRoll(message) {
  const token = game.user.isGM && message.isContentVisible && isStealthRoll(message) && speakerInCombat(message);
  if (token && rulesOn(sceneOf(token))) lastInLine = lastInLine.then(() => tell(message, token)).catch(report);
}

/**
 * @param {ChatMessage} message
 * @param {TokenDocument} token
 */
async function tell(message, token) {
  const verdict = await verdictOn(token).catch(error => {
    if (codeOf(error) !== UNREACHABLE) report(error);
    return null;
  });
  const latest = Object.entries({ ...verdicts(), [idOf(message)]: verdict }).slice(-MOST_VERDICTS);
  await game.settings.set("oslona", "stealth", { version: VERSION, verdicts: Object.fromEntries(latest) });
  if (game.messages.has(idOf(message))) await Promise.all([redrawMessage(message), refreshOrigin(message)]);
}

/**
 * @param {TokenDocument} token
 * @returns {Promise<Verdict>}
 */
async function verdictOn(token) {
  const { enemies } = await request("hiding", { ...hidingCall(token, 0), asker: foundry.utils.randomID() });
  const exposedTo = enemies.flatMap(({ enemy, cover }) => {
    const other = sceneOf(token).tokens.get(enemy);
    const isTooLittle = DEGREES[cover].order < DEGREES.three_quarters.order;
    return other && isTooLittle ? [{ name: other.name, hidden: other.hidden, cover }] : [];
  });
  return { enemies: enemies.length, exposedTo };
}

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function drawStealth(message, html) {
  // A player may have logged in with a GM's browser.
  if (!game.user.isGM) return;
  for (const part of [{ message, html }, ...summariesIn(html)]) {
    const verdict = isStealthRoll(part.message) ? verdicts()[idOf(part.message)] : undefined;
    if (verdict === undefined) continue;
    part.html.querySelector(":scope > .oslona-stealth")?.remove();
    const note = element("div", { class: "oslona-note" }, element("strong", {}, t("Stealth.title")), ...words(verdict));
    part.html.append(element("section", { class: "oslona-stealth" }, note));
  }
}

/** @param {Verdict | null} verdict */
function words(verdict) {
  if (!verdict) return [element("p", {}, t("Card.unchecked"))];
  const { enemies, exposedTo } = verdict;
  const lines = /** @type {const} */ (["none", "half"]).flatMap(degree => {
    const group = exposedTo.filter(({ cover }) => cover === degree);
    const names = group.map(({ name, hidden }) => (hidden ? t("Stealth.hidden", { name }) : name));
    return names.length ? [t("Stealth.exposed", { degree: degreeName(degree), enemies: listed(names) })] : [];
  });
  if (!lines.length) lines.push(t(enemies ? "Stealth.covered" : "Stealth.noEnemy"));
  return [...lines.map(line => element("p", {}, line)), element("p", { class: "oslona-remark" }, t("Hiding.notLight"))];
}

/** @param {string[]} names  Those that are the same are said once, with their number. */
function listed(names) {
  const counted = [...new Set(names)].map(name => {
    const count = names.filter(it => it === name).length;
    return count > 1 ? `${name} ×${count}` : name;
  });
  return new Intl.ListFormat(game.i18n.lang).format(counted);
}
