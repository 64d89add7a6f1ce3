/** "Measure from": a choice among the user's tokens, such as a familiar, a Spiritual Weapon or a trap. */

import { keyOf } from "../cover/questions.mjs";
import { chosenOrigin } from "../cover/save-origins.mjs";
import { idOf, knownName, sceneOf } from "../dnd5e/tokens.mjs";
import { t } from "../portable/words.mjs";
import { SaveCheck } from "../rolls/save.mjs";
import { field, select } from "./dom.mjs";

/** @import { Check } from "../rolls/check.mjs" */

/**
 * Returns the field, or nothing if this user has no choice to make.
 * @param {Check[]} checks
 * @param {() => unknown} changed
 */
export function originField(checks, changed) {
  return checks[0] instanceof SaveCheck ? fieldForCard(checks[0], changed) : fieldForItem(checks, changed);
}

/**
 * The item remembers the choice for an attack, or for a spell that is aimed.
 * @param {Check[]} checks
 * @param {() => unknown} changed
 */
function fieldForItem(checks, changed) {
  const { attacker, activity, question } = checks[0];
  if (!attacker || !activity.item.isOwner) return undefined;
  const others = sceneOf(attacker).tokens.filter(
    token => token !== attacker && checks.every(check => check.target !== token),
  );
  return tokenField(attacker.name, others, question.measure_from, async from => {
    for (const check of checks) check.from = from ?? null;
    await activity.item.setFlag("oslona", "measureFrom", from ? keyOf(from) : "");
    await changed();
  });
}

/**
 * The spell's card remembers the choice for a save, so it holds for everyone who saves against that one cast.
 * @param {SaveCheck} check
 * @param {() => unknown} changed
 */
function fieldForCard(check, changed) {
  const { card, target } = check;
  if (!card.isOwner) return undefined;
  const scene = sceneOf(target);
  const others = scene.tokens.filter(token => token !== target);
  return tokenField(t("Sheet.automatic"), others, chosenOrigin(card, scene)?.id, async from => {
    await card.setFlag("oslona", "measureFrom", from?.id ?? "");
    check.locate();
    await changed();
  });
}

/**
 * @param {string} unchosen  The label of the first option, which chooses no token.
 * @param {TokenDocument[]} tokens  Of these, it offers the user's own and the one that is chosen.
 * @param {string | null | undefined} chosenId
 * @param {(token: TokenDocument | undefined) => Promise<void>} choose
 */
function tokenField(unchosen, tokens, chosenId, choose) {
  const offered = tokens.filter(token => token.isOwner || token.id === chosenId);
  if (!offered.length) return undefined;
  const options = [["", unchosen], ...offered.map(token => [idOf(token), knownName(token) ?? t("Origin.unnamed")])];
  const change = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    choose(offered.find(token => token.id === target.value));
  return field(t("Item.measureFrom"), select({ change }, options, chosenId));
}
