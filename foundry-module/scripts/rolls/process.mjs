/**
 * The course of an attack roll or a Dexterity save. Its stages run in this order:
 *
 * 1. `ask` finds the targets, and waits briefly for their rulings.
 * 2. `refuseIfBlocked` stops a roll that total cover forbids, before its dialog opens.
 * 3. dnd5e shows its dialog and builds the roll. For an attack it then calls `onAttackConfigured`, which applies the
 *    rulings.
 * 4. `confirm` asks again, because a token may have moved meanwhile. It applies the final rulings, or refuses.
 * 5. dnd5e rolls the dice and posts the card. It then calls `onRolled`, which logs a decision for each target.
 *
 * `aroundConfigure` runs the first four. If one of our stages fails, the roll goes ahead without that stage.
 */

import { keepDegree } from "../cover/kept.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { guarded } from "../shared/guard.mjs";
import { coverAttack } from "./attack.mjs";
import { settle } from "./check.mjs";
import { logDecision } from "./log.mjs";
import { notesIn } from "./notes.mjs";
import { spendPasses } from "./passes.mjs";
import { refuse } from "./refusals.mjs";
import { forgetRefusals } from "./retries.mjs";
import { coverSave } from "./save.mjs";

/** @import { D20Roll, MessageConfig, RollProcess } from "../dnd5e/types.mjs" */
/** @import { Check } from "./check.mjs" */
/** @import { Note } from "./notes.mjs" */

/**
 * The parts of the stages that differ between an attack and a save.
 * @typedef {object} CoveredRoll
 * @property {Check[]} checks  One for each target.
 * @property {() => boolean} isRefused  Whether total cover forbids the whole roll.
 * @property {() => unknown} retry  Starts the roll again, once the GM has allowed it.
 * @property {() => void} prepare  Changes the configuration from which dnd5e builds the roll.
 * @property {(roll: D20Roll) => void} follow  Takes up the choices made in the dialog.
 * @property {(roll: D20Roll) => Note[]} apply  Changes the built roll. It may be called again with newer rulings.
 * @property {() => void} finish  Makes the changes that cannot be undone, once the rulings are final.
 */

/** @type {WeakMap<RollProcess, CoveredRoll>} The rolls that have passed stage 1, by dnd5e's configuration. */
const configuring = new WeakMap();
/** @type {WeakMap<D20Roll, {checks: Check[], message: MessageConfig}>} The rolls that wait for stage 5. */
const rolling = new WeakMap();

/** @param {RollProcess} config */
export function coverOf(config) {
  return configuring.get(config);
}

/**
 * Wraps `D20Roll.buildConfigure`, the one place where dnd5e awaits us for attacks and saves alike.
 * @param {(...args: any[]) => Promise<D20Roll[]>} configure  dnd5e's own method.
 * @param {RollProcess} config
 * @param {object} dialog
 * @param {MessageConfig} message
 * @returns {Promise<D20Roll[]>} The rolls to make. dnd5e takes an empty list for a cancelled roll.
 */
export async function aroundConfigure(configure, config = {}, dialog = {}, message = {}) {
  const cover = await guarded(() => ask(config, message));
  if (!cover) return configure(config, dialog, message);
  if ((await guarded(() => refuseIfBlocked(cover))) === "refused") return [];
  const rolls = await configure(config, dialog, message);
  if (!rolls?.length) return rolls;
  return (await guarded(() => confirm(cover, rolls[0], message))) === "refused" ? [] : rolls;
}

/**
 * Stage 1. Returns nothing for a roll that cover has no part in.
 * @param {RollProcess} config
 * @param {MessageConfig} message
 */
async function ask(config, message) {
  const cover = coverAttack(config, message) ?? coverSave(config, message);
  if (!cover) return undefined;
  await settle(cover.checks);
  cover.prepare();
  configuring.set(config, cover);
  return cover;
}

/**
 * Stage 2.
 * @param {CoveredRoll} cover
 * @returns {Promise<"refused" | "goes ahead">}
 */
async function refuseIfBlocked(cover) {
  if (!cover.isRefused()) return "goes ahead";
  await refuse(cover.checks, cover.retry);
  return "refused";
}

/**
 * Stage 3, for an attack. The attack mode is final here, and midi-qol has not yet read the ACs.
 * @param {D20Roll[]} rolls  None if the dialog was closed.
 * @param {RollProcess} config
 */
export function onAttackConfigured([roll], config) {
  const cover = coverOf(config);
  if (!roll || !cover) return;
  cover.follow(roll);
  for (const check of cover.checks) check.read();
  applyTo(roll, cover);
}

/**
 * Stage 4.
 * @param {CoveredRoll} cover
 * @param {D20Roll} roll
 * @param {MessageConfig} message
 * @returns {Promise<"refused" | "goes ahead">}
 */
async function confirm(cover, roll, message) {
  // midi-qol has copied an attack's ACs by now, so a newer ruling could no longer reach it.
  if (!hasMidi() || cover.checks[0].action === "save") {
    await settle(cover.checks);
    applyTo(roll, cover);
  }
  if ((await refuseIfBlocked(cover)) === "refused") return "refused";
  cover.finish();
  rolling.set(roll, { checks: cover.checks, message });
  return "goes ahead";
}

/**
 * Stage 5.
 * @param {D20Roll[]} rolls
 */
export async function onRolled([roll]) {
  const rolled = rolling.get(roll);
  if (!rolled) return;
  rolling.delete(roll);
  const notes = notesIn(roll);
  const stored = rolled.checks.map((check, index) => {
    const { id, pair, change } = check;
    logDecision(check, notes[index], { roll, message: rolled.message.document });
    forgetRefusals(pair);
    return [spendPasses(check), change?.keep && keepDegree(pair, change.degree, id)];
  });
  await Promise.all(stored.flat());
}

/**
 * The notes ride in the roll's options, from which its card is drawn.
 * @param {D20Roll} roll
 * @param {CoveredRoll} cover
 */
function applyTo(roll, cover) {
  roll.options.oslona = cover.apply(roll);
}
