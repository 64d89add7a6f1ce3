/** Cover on a Dexterity save, measured from the area's origin, or from the caster where the effect has no area. */

import { rulesOn } from "../cover/questions.mjs";
import { placedArea } from "../dnd5e/areas.mjs";
import { sourceCard } from "../dnd5e/cards.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf, sceneOf, tokenAt, tokenOf } from "../dnd5e/tokens.mjs";
import { Check } from "./check.mjs";
import { grantedChange } from "./passes.mjs";

/** @import { Actor5e, D20Roll, MessageConfig, RollProcess } from "../dnd5e/types.mjs" */
/** @import { CoveredRoll } from "./process.mjs" */

/**
 * @param {RollProcess} config
 * @param {MessageConfig} message
 * @returns {CoveredRoll | undefined}
 */
export function coverSave(config, message) {
  const first = config.rolls?.[0];
  const check = first && isDexteritySave(config) ? checkFor(config, message) : undefined;
  if (!first || !check) return undefined;
  const parts = (first.parts ??= []);
  const data = (first.data ??= {});
  // dnd5e's own part, under whatever name, holds what a status gives.
  const own = parts.find(part => /^@\w*cover\w*$/i.test(part));
  const key = own?.slice(1) ?? "cover";
  const included = own ? Number(data[key]) || 0 : 0;
  const wanted = () => (check.applies ? check.bonus : included);
  /** @type {number | undefined} */
  let rolled;

  return {
    checks: [check],
    retry() {
      const { event, ability, target } = config;
      const saver = /** @type {Actor5e} */ (config.subject);
      return saver.rollSavingThrow({ event, ability, target }, {}, { data: { speaker: message.data?.speaker } });
    },
    // A spell aimed at one creature was refused when it was cast. midi-qol would score a missing save as a failure.
    isRefused: () => !!check.area && check.blocked && !hasMidi(),
    follow() {},
    prepare() {
      data[key] = wanted();
      if (data[key] && !parts.includes(`@${key}`)) parts.push(`@${key}`);
    },
    apply(roll) {
      addToRoll(roll, wanted() - (rolled ?? (Number(roll.data[key]) || 0)));
      rolled = wanted();
      const note = check.note({ blocked: false, bonus: rolled, save: { dc: roll.options.target ?? null, rolled } });
      return [note.status === "refused" ? { ...note, status: "applied" } : note];
    },
    finish() {},
  };
}

/** @param {RollProcess} config */
function isDexteritySave({ hookNames = [], ability, isConcentration }) {
  const isSpecial = isConcentration || hookNames.includes("concentration") || hookNames.includes("deathSave");
  return hookNames.includes("SavingThrow") && ability === "dex" && !isSpecial;
}

/**
 * @param {RollProcess} config
 * @param {MessageConfig} message
 */
function checkFor(config, message) {
  const card = sourceCard(config, message);
  const activity = card?.getAssociatedActivity?.();
  const target = tokenAt(message.data?.speaker) ?? tokenOf(/** @type {Actor5e} */ (config.subject));
  if (!card || !activity || !target || !rulesOn(target.parent)) return undefined;
  const caster = [tokenAt(card.speaker), tokenOf(activity.actor)].find(token => token?.parent === target.parent);
  const check = new Check(caster, target, activity, "save");
  check.change ??= grantedChange(card.getFlag("oslona", "allowed")?.[idOf(target)], target);
  if (activity.target?.template?.type) {
    check.area = placedArea(sceneOf(target), activity, card.id);
    // An area that starts at the caster can do without its template. A fireball could be anywhere.
    if (!check.area && activity.range?.units !== "self") check.cause = "no_area";
  }
  return check.area || check.cause || (caster && caster !== target) ? check : undefined;
}

/**
 * Correct a roll that was built before the last answer came.
 * @param {D20Roll} roll
 * @param {number} amount
 */
function addToRoll(roll, amount) {
  if (!amount) return;
  const { NumericTerm, OperatorTerm } = foundry.dice.terms;
  roll.terms.push(
    new OperatorTerm({ operator: amount > 0 ? "+" : "-" }),
    new NumericTerm({ number: Math.abs(amount) }),
  );
  roll.resetFormula();
}
