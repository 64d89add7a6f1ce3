/** The course of a d20 roll: wait briefly for the ruling, let dnd5e configure the roll, apply the ruling, log it. */

import { awaitAnswers } from "../cover/answers.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { guarded } from "../shared/guard.mjs";
import { coverAttack } from "./attack.mjs";
import { logDecision } from "./log.mjs";
import { notesIn } from "./notes.mjs";
import { spendPass } from "./passes.mjs";
import { refuse } from "./refusals.mjs";
import { coverSave } from "./save.mjs";

/** @import { D20Roll, MessageConfig, RollProcess } from "../dnd5e/types.mjs" */
/** @import { Check } from "./check.mjs" */
/** @import { Note } from "./notes.mjs" */

/**
 * What differs between an attack and a save.
 * @typedef {object} CoveredRoll
 * @property {Check[]} checks
 * @property {() => boolean} isRefused
 * @property {() => unknown} retry
 * @property {(roll: D20Roll) => void} follow  Take up the choices made in the dialog.
 * @property {() => void} prepare  Change the configuration from which dnd5e builds the roll.
 * @property {(roll: D20Roll) => Note[]} apply  Change the built roll. It may be called again with a newer ruling.
 * @property {() => void} finish
 */

/** @type {WeakMap<RollProcess, CoveredRoll>} */
const configuring = new WeakMap();
/** @type {WeakMap<D20Roll, {checks: Check[], message: MessageConfig}>} */
const rolling = new WeakMap();

/** @param {RollProcess} config */
export function coverOf(config) {
  return configuring.get(config);
}

/**
 * Bring the checks up to date, waiting a second at most.
 * @param {Check[]} checks
 */
export async function settle(checks) {
  await awaitAnswers(() => checks.filter(check => !check.cause).map(check => check.question));
  for (const check of checks) check.read();
}

/**
 * Wraps `D20Roll.buildConfigure`, the one place where dnd5e awaits us for attacks and saves alike.
 * @param {(...args: any[]) => Promise<D20Roll[]>} wrapped
 * @param {RollProcess} config
 * @param {object} dialog
 * @param {MessageConfig} message
 */
export async function aroundConfigure(wrapped, config = {}, dialog = {}, message = {}) {
  const cover = await guarded(async () => {
    const found = coverAttack(config, message) ?? coverSave(config, message);
    if (!found) return undefined;
    await settle(found.checks);
    found.prepare();
    configuring.set(config, found);
    return found;
  });
  if (cover && (await guarded(() => refusing(cover)))) return [];
  const rolls = await wrapped(config, dialog, message);
  if (!cover || !rolls?.length) return rolls;
  const isRefused = await guarded(async () => {
    // Something may have moved while the dialog was open. midi-qol has copied an attack's ACs by now.
    if (!hasMidi() || cover.checks[0].action === "save") {
      await settle(cover.checks);
      applyTo(rolls[0], cover);
    }
    if (await refusing(cover)) return true;
    cover.finish();
    rolling.set(rolls[0], { checks: cover.checks, message });
    return false;
  });
  return isRefused ? [] : rolls;
}

/**
 * The attack mode is final here, and midi-qol has not yet read the ACs.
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

/** @param {D20Roll[]} rolls */
export function onRolled([roll]) {
  const rolled = rolling.get(roll);
  if (!rolled) return;
  rolling.delete(roll);
  const notes = notesIn(roll);
  rolled.checks.forEach((check, index) => {
    spendPass(check);
    logDecision(check, notes[index], { roll, message: rolled.message.document });
  });
}

/**
 * @param {D20Roll} roll
 * @param {CoveredRoll} cover
 */
function applyTo(roll, cover) {
  roll.options.oslona = cover.apply(roll);
}

/** @param {CoveredRoll} cover */
async function refusing(cover) {
  if (!cover.isRefused()) return false;
  await refuse(cover.checks, cover.retry);
  return true;
}
