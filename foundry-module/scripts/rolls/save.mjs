/** Cover on a Dexterity save that is rolled from a spell's card. */

import { rulesOn } from "../cover/questions.mjs";
import { originOfSave } from "../cover/save-origins.mjs";
import { sourceCard } from "../dnd5e/cards.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf, tokenAt, tokenOf } from "../dnd5e/tokens.mjs";
import { Check } from "./check.mjs";
import { grantedChange } from "./passes.mjs";

/** @import { Activity, Actor5e, Card, D20Roll, MessageConfig, RollProcess } from "../dnd5e/types.mjs" */
/** @import { Note } from "./notes.mjs" */
/** @import { CoveredRoll } from "./process.mjs" */

/** The check of a save, which finds its own origin. */
export class SaveCheck extends Check {
  /**
   * @param {Card} card  The card that asks for the save.
   * @param {Activity} activity
   * @param {TokenDocument | undefined} caster
   * @param {TokenDocument} saver
   */
  constructor(card, activity, caster, saver) {
    super(caster, saver, activity, "save");
    this.card = card;
    this.locate();
  }

  /** Finds the origin, which the user may since have chosen. Without one, the save is unchecked. */
  locate() {
    const { area, token } = originOfSave(this.card, this.activity, this.attacker, this.target);
    this.area = area;
    this.from = token ?? null;
    this.cause = area || (token && token !== this.target) ? undefined : "no_area";
  }

  /**
   * A save that has been rolled counts, even in total cover.
   * @param {number} rolled  The cover that is inside its total.
   * @param {number | null} dc
   * @returns {Note}
   */
  noteOfSave(rolled, dc) {
    const note = this.note({ blocked: false, bonus: rolled, save: { dc, rolled } });
    return note.status === "refused" ? { ...note, status: "applied" } : note;
  }
}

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
      return [check.noteOfSave(rolled, roll.options.target ?? null)];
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
  return card && activity && target && saveCheckFor(card, activity, target);
}

/**
 * Returns nothing for a save that cover has no part in.
 * @param {Card} card  The card that asks for the save.
 * @param {Activity} activity
 * @param {TokenDocument} target
 */
export function saveCheckFor(card, activity, target) {
  if (!rulesOn(target.parent)) return undefined;
  const caster = [tokenAt(card.speaker), tokenOf(activity.actor)].find(token => token?.parent === target.parent);
  const check = new SaveCheck(card, activity, caster, target);
  check.change ??= grantedChange(card.getFlag("oslona", "allowed")?.[idOf(target)], target);
  // Nothing lies between a creature and itself.
  return check.from === target ? undefined : check;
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
