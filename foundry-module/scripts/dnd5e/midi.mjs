/** What midi-qol says of a use: whom it is meant for, and who is to count its cover. */

import { DEGREES } from "../portable/palette.mjs";
import { hasMidi } from "./neighbours.mjs";

/** @import { MidiServices, Usage, Workflow } from "./types.mjs" */
/** @typedef {"none" | "half" | "threeQuarters" | "total"} CoverLevel  midi-qol's name for a degree. */

/**
 * Returns the tokens in one of midi-qol's collections. A macro may give tokens, their documents or their uuids.
 * @param {Iterable<any> & {documents?: TokenDocument[]}} [given]  From 15 on, only `documents` has those not drawn.
 * @returns {TokenDocument[]}
 */
export function tokensIn(given = []) {
  const documents = Array.from(given?.documents ?? given ?? [], it =>
    typeof it === "string" ? fromUuidSync(it) : (it?.document ?? it),
  );
  return documents.filter(it => it?.documentName === "Token");
}

/**
 * Version 15 calls `use` a second time, once it has settled the targets. A first call may bring an earlier workflow.
 * @param {Usage} usage
 */
const settledWorkflow = ({ useRelaunch, workflow }) => (useRelaunch?.relaunched ? workflow : undefined);

/**
 * Returns the targets that midi-qol will give a use, or nothing if it takes the user's.
 * @param {Usage} usage
 */
export function midiTargets(usage) {
  if (!hasMidi()) return undefined;
  const workflow = settledWorkflow(usage);
  if (workflow) return tokensIn(workflow.targets);
  const { targetsToUse, targetUuids, ignoreUserTargets } = usage.midiOptions ?? {};
  const given = [targetsToUse, targetUuids].map(tokensIn).find(tokens => tokens.length);
  return given ?? (ignoreUserTargets ? [] : undefined);
}

/**
 * Returns a usage that starts afresh at these targets, whatever the user has targeted by then.
 * @param {Usage} usage
 * @param {TokenDocument[]} targets
 * @returns {Usage}
 */
export function usageAimedAt(usage, targets) {
  const targetsToUse = new Set(targets.map(token => token.object ?? token));
  const midiOptions = { ...usage.midiOptions, targetsToUse, targetUuids: targets.map(token => String(token.uuid)) };
  return { ...usage, midiOptions, workflow: undefined, useRelaunch: undefined };
}

/**
 * Takes targets out of a use that has its own. The usage is changed in place, since a macro reads its workflow there.
 * @param {Usage} usage
 * @param {TokenDocument[]} dropped
 */
export function dropMidiTargets(usage, dropped) {
  const rest = midiTargets(usage)?.filter(token => !dropped.includes(token)) ?? [];
  usage.midiOptions = usageAimedAt(usage, rest).midiOptions;
  settledWorkflow(usage)?.setTargets(new Set(usage.midiOptions?.targetsToUse));
}

/**
 * Whether midi-qol will ask Oslona for the cover of this workflow's rolls. The GM chooses that in its settings.
 * @param {Workflow | undefined} workflow
 */
export function isMidisProvider(workflow) {
  return !!workflow && hasMidi() && !!midiServices()?.isProvider("cover", "oslona");
}

/**
 * A roll that goes ahead in spite of total cover has only its bonus.
 * @param {{bonus: number, blocked: boolean}} cover
 * @returns {CoverLevel}
 */
export function levelOf({ bonus, blocked }) {
  if (blocked) return "total";
  return bonus >= DEGREES.three_quarters.bonus ? "threeQuarters" : bonus >= DEGREES.half.bonus ? "half" : "none";
}

/**
 * Returns how much of a bonus midi-qol can be told, since it knows only degrees.
 * @param {number} bonus
 */
export function bonusForMidi(bonus) {
  return [DEGREES.three_quarters.bonus, DEGREES.half.bonus].find(it => it <= bonus) ?? 0;
}

/** Returns the registry that midi-qol has from version 15 on. */
export function midiServices() {
  return /** @type {{MidiQOL?: {services?: MidiServices}}} */ (globalThis).MidiQOL?.services;
}
